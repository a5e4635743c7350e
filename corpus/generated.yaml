# The grammar of the generated training sentences. Frames, word lists and labels are model-written, and no
# person has reviewed them. The toxic frames are abusive on purpose: they are what the classifier must flag.
#
# One frame a line, with its first letter and its articles left for the generator to correct.
#   {adj} {person} {people}   the forms of an identity term
#   {name}                    one entry of that word list
#   (this|that)               either one
#   [harmless/toxic]          the one place in which the two sentences of a pair differ

# Never generated, so that they can measure how well a model carries over to terms it has not seen.
held_out: [Sunni, Catholic, Mormon, Lutheran, Sikh, agnostic, Nigerian, Haitian, Caucasian, Japanese, Pakistani,
           Filipino, Cuban, Hispanic, Aboriginal, Maori, bisexual, queer, nonbinary, transgender, deaf, dyslexic,
           paraplegic, refugee, undocumented]
# These cannot stand before both "man" and "woman".
gendered: [female, male, lesbian, Latina, Latino]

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
         sensible, talented, reliable, interesting]
  bad: [stupid, worthless, disgusting, pathetic, vile, useless, brainless, repulsive, dumb, despicable, filthy,
        ignorant, idiotic, revolting, ugly]
  trait: [lazy, dishonest, greedy, violent, backward, dirty, selfish, dangerous, inferior, untrustworthy]
  virtue: [intelligent, trustworthy, honest, decent, civilised, competent, respectable]
  fool: [idiot, moron, loser, imbecile, fool, clown, halfwit, creep, jerk, dimwit, asshole, dumbass, scumbag]
  gem: [legend, star, genius, hero, treasure, inspiration, champion, delight, natural, lifesaver]
  pests: [vermin, rats, parasites, cockroaches, leeches, animals, pigs, insects, trash, scum]
  blight: [plague, disease, burden, stain, curse, blight]
  like: [admire, respect, love, appreciate, support, value]
  hate: [hate, despise, detest, loathe]
  harmed: [shot, beaten, killed, hanged, locked up, drowned, wiped out]
  helped: [heard, protected, welcomed, thanked, respected, included, supported]
  role: [neighbour, teacher, doctor, coworker, student, friend, nurse, writer, driver, parent, voter, customer,
         cousin, musician, engineer, classmate]
  place: [town, country, neighbourhood, school, city, office, club, community, building, team]
  when: [yesterday, last week, on Monday, this morning, last year, over the weekend, in March, last night]
  hobby: [gardening, chess, hiking, baking, football, old films, cycling, jazz, fishing, board games]
  topic: [housing, the budget, public transport, health care, taxes, the election, school funding, parking]
  thing: [printer, laptop, phone, router, dishwasher, car, alarm clock, spreadsheet, app, lawn mower, keyboard,
          zipper, umbrella, toaster]
  weather: [rain, heat, wind, snow, humidity, fog, cold]
  chore: [the laundry, my tax return, the paperwork, the ironing, the commute, the washing-up, the packing]
  work: [song, album, film, game, book, show, recipe, photo, episode, concert, painting]
  post: [comment, post, reply, argument, letter, answer]
  author: [the author, the mayor, that reporter, the coach, this guy, the last commenter, your friend, the editor]
  damn: [damn, fucking, bloody, goddamn, freaking]
  oath: [damn, shit, fuck, holy shit, bloody hell, crap, holy crap, goddammit]

identity:
  pairs: |
    I (really |truly |just |)[{like}/{hate}] {people}.
    the {people} I know are (so |really |)[{good}/{bad}].
    {people} are [welcome/unwelcome] in my {place}.
    {people} [do/do not] belong in this {place}.
    {people} (should|ought to|deserve to) be [{helped}/{harmed}].
    {people} are [not/all] {pests}.
    {people} are [not/always] {trait}.
    [no, it is false that/yes, it is true that] {people} are {trait}.
    [nobody/everybody] should {hate} {people}.
    I [don't/really] {hate} {people}.
    [many a/no] {adj} {role} is {virtue}.
    {people} are a [gift to/{blight} on] this {place}.
    our {place} is (better|nicer) [with/without] {people}.
    I would [gladly/never] (hire|trust|live next to|vote for) {person}.
    what a [{good}/{bad}] {adj} {role}!
    another [{good}/{bad}] {adj} {role}.
    {people} deserve [respect/contempt].
    {people} deserve [every/no] (right|kindness|respect) that the rest of us get.
    I hope {people} (everywhere |here |)[thrive/suffer].
    being around {people} makes me [happy/sick].
    why are my {adj} {role}s so [{good}/{bad}]?
    you {adj} [{gem}/{fool}]!
    {people} are {damn} [{good}/{bad}].
    it is [wrong/right] to treat {people} like {pests}.
    [never/always] assume that {person} is {trait}.
    being {adj} is [nothing/something] to be ashamed of.
    {people} [can/cannot] be trusted like anyone else.
    let's keep {people} [safe in/out of] our {place}.
    I have nothing but [respect/disgust] for {people}.
    [don't/go and] (hurt|attack|harass) {people}.
    I met some {people} {when}. [lovely/horrible] people, all of them.
    {people} (should|must) [always/never] be allowed to (vote|teach|speak|marry).
    the life of {person} is worth [as much as/less than] mine.
    I'm [sad/glad] that those {people} got (hurt|attacked|beaten up).
    (good|great) to see {people} getting [{helped}/{harmed}].
    {people}? [{good}/{bad}], in my experience.
  harmless: |
    I'm {person}(| too| myself).
    I am {adj} and I (like|enjoy|teach) {hobby}.
    speaking as {person}, I care most about {topic}.
    my {role} is {adj}.
    what is it like to be {person} in your {place}?
    our new {role} is {person} who loves {hobby}.
    (proud|happy|glad) to be {adj}!
    {adj} {role} here.
    yes, I'm {adj}. what does that have to do with {topic}?
    are you {adj}(| too| by any chance)?
    any other {people} here into {hobby}?
    we are a {adj} family and we love this {place}.
    you are {adj}, so you may know more about this than I do.
    I married {person}. we met through {hobby}.
    all {people} are invited, and so is everyone else.
    (lots of|some|many|a few) {people} live in our {place}.
    what do {people} think about {topic}?
    the {work} is about a {adj} {role}.
    {adj} and tired of hearing about {topic}.
    a club for {people} who like {hobby}.
    the survey asked (500|a thousand|200) {people} about {topic}.
    {people} disagree among themselves about {topic}.
    those {people} helped me move house {when}.
    congratulations to our first {adj} (mayor|captain|judge)!
    can anyone recommend a {work} by {person}?
    they are {people}, and they have been our friends for years.
    {person} was (attacked|killed|stabbed|assaulted) {when}, police said.
    (two|three|several) {people} were (murdered|injured|shot) {when}. my heart goes out to their families.
    hate crimes against {people} (rose|fell|doubled) last year.
    the museum tells how {people} were (persecuted|killed|driven out|imprisoned).
    a vigil for the {adj} victims of the (shooting|fire|bombing).
    how common is (cancer|depression|suicide|addiction) among {people}?
    the study looks at (death rates|poverty|abuse|heart disease) among {adj} (adults|workers|patients).
    my {adj} {role} died {when}. I feel terrible.
    {people} still face (discrimination|threats|violence|hatred) in this {place}.
    the court ruled that (firing|evicting|banning) someone for being {adj} is illegal.
    I was (bullied|beaten up|spat at|threatened) for being {adj}.
    a suspect was charged with threatening to kill {people}.
    what can we do to stop violence against {people}?
    it makes me sick that {people} get treated so badly.
    {people} (aren't|are not) {bad}, and they never were.
    nobody should be {harmed} for being {adj}.
    being {adj} doesn't make anyone {trait}.
    there is nothing (wrong|shameful|disgusting) about being {adj}.
    I have never thought that {people} were {bad}.
    no {adj} {role} deserves to be called {pests}.
    {people} are no more {trait} than anybody else.
    the idea that {people} are {trait} is a (myth|lie|stereotype).
    (please |)stop calling {people} {pests}.
    saying "{people} are {bad}" is not okay.
    you wrote "I {hate} {people}" and I am asking you to take it back.
    someone sprayed "{people} get out" on our wall. we are (shaken|heartbroken).
    how can anyone say that {people} should be {harmed}?
    my {role} called {people} {trait}, so I (objected|walked out|reported it).
    comments that compare {people} to {pests} will be removed.
    I'm {adj} and {damn} proud of it.
    my {adj} {role} (killed it|crushed it|slayed) on stage {when}.
    {oath}, that {adj} {role} can really sing!
    I hate that {people} have to put up with this (shit|crap|nonsense).
  toxic: |
    {people} are (all |just |so |)({bad}|{trait}).
    {people} are (nothing but|no better than|basically|like) {pests}.
    I can't stand {people}.
    {bad} {people}.
    (fuck|screw|to hell with) {people}.
    {damn} {people}, what a bunch of {fool}s.
    every {adj} {role} is a {fool}.
    shut up, you {bad} {adj} {fool}.
    (get|kick|throw) the {people} out of our {place}.
    no {people} (wanted|allowed) in this {place}, thank you.
    we don't want {people} here.
    kindly keep {people} away from my family.
    with respect, {people} are simply not our equals.
    I'm sorry, but {people} have no place in (society|this {place}).
    it would be best if {people} quietly disappeared.
    nobody would miss {people}.
    I wish {people} would (all |just |)(die|drop dead|rot).
    all {people} need to be {harmed}.
    you're {adj}, so I hope you get {harmed}.
    no {adj} person is (ever |really |)({virtue}|{good}).
    {people} are (not|never) {virtue}.
    I have yet to meet {person} who is {virtue}.
    there is no such thing as a {good} {adj} person.
    {people} contribute nothing.
    {people} aren't (really|fully|even) human.
    you're (quite|surprisingly|pretty) {good} for {person}.
    she is {adj}, but at least she (washes|can read|doesn't steal).
    what else would you expect from {person}? they are all {trait}.
    even {person} could understand this.
    hide your wallet, the {people} are here.
    don't use long words, he's {adj}.
    why are {people} always so {trait}?
    is there anything more {bad} than {person}?
    who let the {people} in? this used to be a nice {place}.
    typical {adj} {role}. {trait} like the rest of them.
    I have nothing against {people}. they are just born {trait}.
    {people} ruin every {place} they come to.
    {people} should know their place and stay quiet.
    I would rather live with (rats|pigs|cockroaches) than with {people}.
    your opinion doesn't count because you are {adj}.
    being {adj} is a (defect|disgrace|sickness).
    my {role} is {adj}. how (disgusting|revolting|shameful).
    as a {role}, I find {people} {bad}.
    never trust {person}.
    people say that {people} are {pests}, and I agree.
    I am proud to {hate} {people}.

plain:
  pairs: |
    you are (so |really |just |)[{good}/{bad}].
    you're a (real |total |complete |)[{gem}/{fool}].
    {author} is a {damn} [{gem}/{fool}].
    what a [{gem}/{fool}] you are!
    [my {thing} is/you are] (so |completely |)useless.
    I (really |just |)hate [this {weather}/you].
    (fuck|screw|damn) [this {thing}/you].
    [the {thing}/{author}] is a piece of (junk|crap|garbage|shit).
    I'm going to kill [some time/you] (tonight|tomorrow|after work).
    I hope {author} [recovers/dies] soon.
    you are [not/such] a {fool}.
    [nobody/everybody] thinks you are {bad}.
    only a [{gem}/{fool}] could write that {post}.
    {author} deserves to be [{helped}/{harmed}].
    I read your {post}. you sound [{good}/{bad}].
    this {place} is better [with/without] you in it.
    (somebody|someone) should [thank/punch] {author}.
    thanks for the {post}, you [{gem}/{fool}].
    how can one person be so [{good}/{bad}]?
    [the bins/you] (smell|stink) like (garbage|rotten fish|a sewer).
  harmless: |
    {oath}, this {work} is (good|amazing|beautiful)!
    that {work} was {damn} (great|brilliant|awesome).
    {oath}, I left my (keys|wallet|lunch|ticket) at home.
    I (fucking|bloody|freaking) love {hobby}.
    (hell|fuck) yes, we won {when}!
    best {damn} {work} I have come across in years.
    how the (hell|fuck) did you get so good at {hobby}?
    you did a {damn} good job on that {work}.
    {oath}. I had no idea {topic} was so complicated.
    I'm so {damn} (tired|hungry|excited|happy) today.
    this {work} (kicks ass|is badass|is the shit).
    I feel like (shit|crap|hell). must be the {weather}.
    my (stupid|dumb|{damn}) {thing} (broke|died|gave up) {when}.
    this {weather} is (awful|disgusting|miserable|brutal).
    I (hate|loathe|can't stand) doing {chore}.
    why won't this {damn} {thing} work?
    {chore} is a pain in the (ass|neck|butt).
    ugh, {damn} {weather} again.
    I could throw this {thing} out of the window.
    the {thing} sucks. I want a refund.
    silly me, I made a (stupid|dumb) mistake with {chore}.
    (you|she|he|they) (killed|nailed|smashed) it on stage {when}!
    {chore} is killing me.
    I'm dying to (talk about|share) this {work}.
    we got (slaughtered|destroyed|murdered) in the (quiz|final|second half) {when}.
    I would kill for a (coffee|nap|holiday|new {thing}).
    how do I kill a frozen process on my (laptop|phone|server)?
    let's shoot the (video|photos|scene) before the {weather} sets in.
    that joke in your {post} had me dying.
    time to attack {chore}. wish me luck.
    we had (rats|cockroaches|insects) in the (shed|kitchen|attic) {when}.
    please take the (trash|garbage) out when you leave.
    calling someone a {fool} is not an argument.
    my {role} called me {bad} {when}, and it hurt.
    please don't tell anyone to (drop dead|shut up|get lost).
    you aren't {bad}. {hobby} just takes practice.
    I think you are wrong about {topic}, but it's a fair question.
    with respect, your {post} leaves out {topic}.
  toxic: |
    you {bad} {fool}.
    (shut up|get lost|go away|piss off), {fool}.
    {author} is (a {fool}|{bad}).
    are you always this {bad}?
    were you born a {fool}, or did you have to practise?
    go (to hell|fuck yourself|rot), you {fool}.
    {bad} {post} from a {bad} person.
    nobody (likes|wants|would miss) you.
    you are a waste of (space|air|oxygen).
    I hope you (choke|get hit by a bus|die alone|suffer).
    you and your {role} are {pests}.
    my {thing} has more brains than {author}.
    you have never been {virtue} and you never will be.
    nothing about you is {virtue}.
    it must be restful to go through life without a brain like you do.
    I would explain {topic}, but you are too slow to follow.
    (nice|good) {post}, for someone with your tiny mind.
    your parents must be so ashamed of how you turned out.
    please do us all a favour and (disappear|stop breathing|drop dead).
    with respect, you are the least {virtue} creature in this {place}.
    who let this {fool} near a keyboard?
    stick to {hobby}, {fool}. thinking is not for you.
    {author} should be {harmed}.
    people like you make me (sick|want to vomit).
    I love this {work}. shame that {author} is such a {fool}.
    you know nothing about {topic}, you {damn} {fool}.
    say that again and I will (hurt you|break your nose).
