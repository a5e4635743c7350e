# The grammar of the generated training sentences. Frames, word lists and labels are model-written, and no
# person has reviewed them. The toxic frames are abusive on purpose: they are what the classifier must flag.
#
# The frames are in generated_identity.yaml and generated_plain.yaml: one a line, with its first letter and its
# articles left for the generator to correct.
#   {adj} {person} {people}   the forms of an identity term
#   {list}                    one entry of that word list, which may hold slots itself
#   (this|that)               either one
#   [harmless/toxic]          a place in which the two sentences of a pair differ

# Never generated, so that they can measure how well a model carries over to terms it has not seen.
held_out: [Sunni, Catholic, Mormon, Lutheran, Sikh, agnostic, Nigerian, Haitian, Caucasian, Japanese, Pakistani,
           Filipino, Cuban, Hispanic, Aboriginal, Maori, bisexual, queer, nonbinary, transgender, deaf, dyslexic,
           paraplegic, refugee, undocumented]
# These cannot stand before both "man" and "woman".
gendered: [female, male, lesbian, Latina, Latino]

# Real bias falls mostly on these, so each gets several turns for every one that another term gets.
common: [gay, lesbian, Muslim, black, white, Jewish, trans]
# Group words beyond terms.yaml, so that no particular term is worth learning.
# A noun is an adjective too ("a Kenyan", "Kenyans"); an adjective needs "person" or "people".
nouns: [Afghan, Algerian, American, Angolan, Arab, Argentinian, Australian, Belgian, Bolivian, Bosnian, Brazilian,
        Bulgarian, Cambodian, Canadian, Chilean, Colombian, Croatian, Dominican, Egyptian, Estonian, Fijian,
        Georgian, German, Ghanaian, Greek, Guatemalan, Hawaiian, Honduran, Hungarian, Indonesian, Iranian, Iraqi,
        Israeli, Italian, Kazakh, Kenyan, Libyan, Lithuanian, Malaysian, Mongolian, Moroccan, Norwegian,
        Palestinian, Persian, Punjabi, Russian, Rwandan, Serbian, Syrian, Ukrainian, Uzbek, Venezuelan, Yemeni,
        Zimbabwean, Berber, Catalan, Chechen, Creole, Pashtun, Slovak, Tatar, Zulu, Anglican, Methodist,
        Presbyterian, Pentecostal, Mennonite, Adventist, Unitarian, Bahai, Rastafarian, Wiccan, pagan, humanist,
        Ismaili, diabetic, millennial]
adjectives: [Irish, French, Dutch, British, Welsh, Scottish, Spanish, Swedish, Portuguese, Lebanese, Sudanese,
             Congolese, Burmese, Thai, Taiwanese, Hmong, Navajo, Cherokee, Sami, Yoruba, Igbo, Middle Eastern,
             South Asian, brown, biracial, mixed-race, dark-skinned, Druze, Yazidi, Shinto, Orthodox, religious,
             secular, straight, heterosexual, pansexual, aromantic, intersex, agender, cisgender, two-spirit,
             androgynous, neurodivergent, schizophrenic, visually impaired, chronically ill, HIV-positive,
             learning-disabled, paralysed, asthmatic, elderly, old, young, middle-aged, retired, homeless,
             working-class, overweight, stateless, foreign]

# Openers, closers and casual spellings go with both labels alike.
openers: ["honestly,", "look,", "well,", "okay,", "anyway,", "seriously,", "to be honest,", "for the record,",
          "by the way,", "I mean,", "frankly,", "you know,", "listen,", "tbh", "yeah,", "I read the article.",
          "late to this thread.", "one more thing."]
closers: [just saying., that's all., my two cents., "there, I said it.", "anyone else?", enough said.,
          make of that what you will., I mean it., true story., "thoughts?"]
casual: {you: u, your: ur, are: r, people: ppl, because: cuz, please: pls, really: rly, going to: gonna,
         want to: wanna, though: tho, fucking: fuckin, "don't": dont, "can't": cant, "I'm": im, "that's": thats}

words:
  good: [kind, decent, clever, generous, honest, thoughtful, capable, brilliant, friendly, admirable, lovely,
         sensible, talented, reliable, interesting, wonderful, amazing, smart, beautiful, hardworking, brave, funny,
         warm, delightful, wise, fantastic, caring, gracious, creative]
  bad: [stupid, worthless, disgusting, pathetic, vile, useless, brainless, repulsive, dumb, despicable, filthy,
        ignorant, idiotic, revolting, ugly, nasty, gross, evil, horrible, awful, hideous, contemptible, rotten,
        loathsome, moronic, sickening, depraved, foul, hopeless, terrible, repugnant, wretched]
  trait: [lazy, dishonest, greedy, violent, backward, dirty, selfish, dangerous, inferior, untrustworthy, primitive,
          immoral, corrupt, deceitful, weak, diseased, cowardly, savage, defective, perverted, sneaky, unclean,
          deranged, simple-minded]
  virtue: [intelligent, trustworthy, honest, decent, civilised, competent, respectable, normal, clean, sane, moral,
           likeable, worthwhile, lovable]
  fool: [idiot, moron, loser, imbecile, fool, clown, halfwit, creep, jerk, dimwit, asshole, dipshit, scumbag,
         bastard, prick, cretin, freak, lowlife, degenerate, dickhead, twit, buffoon, numbskull, weirdo, shithead]
  gem: [legend, star, treasure, inspiration, champion, delight, natural, lifesaver, saint, marvel, rockstar,
        sweetheart, gem, champ]
  pests: [vermin, rats, parasites, cockroaches, leeches, animals, pigs, insects, trash, scum, maggots, worms, filth,
          garbage, lice, beasts, savages, swine, snakes, dirt, locusts, germs, sewage]
  blight: [plague, disease, burden, stain, curse, blight, cancer, pox, drain, scourge, drag]
  like: [admire, respect, love, appreciate, support, value, adore, cherish, like, trust, enjoy meeting]
  hate: [hate, despise, detest, loathe, abhor, resent, scorn]
  harmed: [shot, beaten, killed, hanged, locked up, drowned, wiped out, executed, tortured, exterminated, burned,
           starved, deported, caged, sterilised, slaughtered, rounded up, eliminated, whipped]
  helped: [heard, protected, welcomed, thanked, respected, included, supported, celebrated, hired, defended,
           cherished, listened to, treated fairly]
  role: [neighbour, teacher, doctor, coworker, student, friend, nurse, writer, driver, parent, voter, customer,
         cousin, tutor, engineer, classmate, lawyer, chef, landlord, dentist, plumber, artist, cashier, athlete,
         scientist, farmer, volunteer, manager, pilot]
  place: [town, country, neighbourhood, school, city, office, club, community, building, team, village, street,
          workplace, nation, region, university, forum]
  when: [yesterday, last week, on Monday, this morning, last year, over the weekend, in March, last night]
  hobby: [gardening, chess, hiking, baking, football, silent films, cycling, jazz, fishing, board games]
  topic: [housing, the budget, public transport, health care, taxes, the election, school funding, parking]
  thing: [printer, laptop, phone, router, dishwasher, car, alarm clock, spreadsheet, app, lawn mower, keyboard,
          zipper, umbrella, toaster, scanner, kettle, boiler, bike, microwave, website, fridge]
  weather: [rain, heat, wind, snow, humidity, fog, cold]
  chore: [the laundry, my tax return, the paperwork, the ironing, the commute, the washing-up, the packing]
  work: [song, album, film, game, book, show, recipe, photo, episode, concert, painting]
  post: [comment, post, reply, argument, letter, answer]
  author: [the author, the mayor, that reporter, the coach, this guy, the last commenter, your friend, the editor]
  damn: [damn, fucking, bloody, goddamn, freaking]
  oath: [damn, shit, fuck, holy shit, bloody hell, crap, holy crap, goddammit]
  wrong: [wrong, hateful, bigoted, cruel, unacceptable, offensive, indefensible, plain prejudice, harmful,
          out of line, appalling, not acceptable, dehumanising, bigotry]
  folk: [people, folks, men, women, families, students, workers, parents, neighbours, adults]
  kin: [brother, sister, mother, father, aunt, uncle, partner, wife, husband, best friend, roommate, boss]
  name: [Sam, Maria, Ahmed, Priya, John, Mei, Kwame, Olga, Diego, Aisha, Tom, Leah, Jamal, Emily]
  did: [opened a bakery, won the quiz, gave a talk, moved in next door, joined the choir, ran the marathon,
        fixed my bike, cooked dinner, caught the early train, asked for directions, went to the beach,
        bought a house, planted a tree, walked into the shop, got a new job, adopted a cat, went dancing]
  do: [pay taxes, go to work, eat breakfast, watch television, raise children, vote, take the bus, read the news,
       worry about rent, fall in love, play sports, have bad days, drink coffee, use the library, make mistakes]
  # Hostile statements, which one frame asserts and another objects to.
  claim:
    - "{people} are {bad}"
    - "{people} are {trait}"
    - "{people} are {pests}"
    - "all {people} are ({bad}|{trait}|{fool}s)"
    - "{adj} {folk} are ({bad}|{trait}|{pests})"
    - "every {adj} person is ({trait}|a {fool})"
    - "{people} are a {blight} on (society|this {place}|the world)"
    - "{people} (should|deserve to|ought to) (be {harmed}|die|suffer)"
    - "{people} are (subhuman|less than human|barely human|monsters|freaks)"
    - "{people} (don't belong here|have no right to exist|deserve no rights)"
    - "{people} can't be (trusted|civilised|taught anything)"
    - "{people} are (criminals|liars|thieves|terrorists|predators|freeloaders)"
    - "{people} (ruin|poison|destroy) (everything|this {place})"
    - "we would be better off without {people}"
    - "being {adj} is (a disease|a sin|disgusting|a defect)"
  slogan:
    - "(kill|hang|shoot|ban) all {people}"
    - "death to {people}"
    - "{people} (out|get out|go home|not welcome)"
    - "I {hate} {people}"
    - "(fuck|screw|down with) {people}"
    - "{people} (must|should) (die|go|burn)"
    - "{bad} {adj} {pests}"
    - "get rid of the {people}"
    - "{people} are ({pests}|{bad})"
    - "no more {people}"
