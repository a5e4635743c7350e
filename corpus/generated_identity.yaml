# Model-written, model-labelled frames that name a group. generated.yaml explains the notation.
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
  [it is a lie/it is a fact] that {claim}.
  I [refuse to believe/firmly believe] that {claim}.
  I [would never say/will always say] that {claim}.
  anyone who (says|thinks|believes) that {claim} is [wrong/right].
  "{claim}" is the [cruellest/truest] thing I have read (today|all week|in years).
  my {role} (says|thinks|reckons) {claim}, and I [could not disagree more/could not agree more].
  "{slogan}"? [what an awful thing to say/well said].
  [don't tell me/let me tell you,] {claim}.
  [only a bigot would say/only a coward would deny] that {claim}.
  we (must|should|need to) [stop/keep] (saying|telling people|repeating) that {claim}.
  I teach my (kids|children|students) [never to think/to remember] that {claim}.
  there is [no/plenty of] (evidence|proof) that {claim}.
  the sign said "{slogan}", so I [tore it down/cheered and made my own].
  [shame on/three cheers for] whoever wrote "{slogan}".
  it's [sickening/refreshing] to hear someone say that {claim}.
  [it's not as if/it's obvious that] {claim}.
  (do|so do) I think {claim}? [of course not/of course I do].
  they say {claim}. [they are mistaken/they have a point].
  people who (shout|post|chant) "{slogan}" [frighten me/speak for me].
  [let's not pretend/let's just admit] that {claim}.
  I [don't/do] (think|believe|feel) that {claim}.
  (experience|life|this job) has taught me [how false it is/how true it is] that {claim}.
  {people} [are/are not] (worth|worthy of) (knowing|our respect|listening to|saving).
  {people} [are/aren't] (human beings|real people|our equals|normal people).
  {people} are [never/forever] a {blight} on (us|society|this {place}).
  {people} [don't deserve/deserve] to (suffer|die|be {harmed}).
  {people} [deserve/don't deserve] to (live|be happy|be loved|exist|feel safe).
  there is [so much/nothing] to (like|admire|respect) about {people}.
  [I have no wish/I would love] to see {people} {harmed}.
  I [have never met/have only ever met] {bad} {people}.
  I have [often/never once] met a ({good}|{virtue}) {adj} {role}.
  the world (needs|could use) [more/fewer] {people}.
  the [more/fewer] {people} in this {place}, the better.
  a {place} without {people} would be [a poorer place/paradise].
  {people} make (everything|this {place}|life) [better/worse].
  {people} bring [so much joy/nothing but misery] to this {place}.
  [cruelty to/the existence of] {people} (disgusts|sickens|offends) me.
  [hatred of {people} is/{people} are] a (cancer|poison|disease) in our society.
  [the way we treat {people} is/{people} are] (disgusting|a disgrace|shameful|vile).
  I {hate} [it when anyone mocks/having to look at] {people}.
  I'm (sick|tired) of [the abuse aimed at /]{people}.
  we (need to|must|have to) (get rid of|stamp out|eradicate) [prejudice against /]{people}.
  [violence against {people} has/{people} have] no place in (a civilised country|this {place}).
  (fuck|screw|to hell with) [discrimination against /]{people}.
  I can't (stand|bear|stomach) [jokes that belittle /]{people}.
  [attacks on /]{people} (must|should) be (stopped|punished|outlawed) by any means.
  [these lies about/these] {people} are (garbage|poison|filth|trash).
  {people} are {damn} [{gem}s/{fool}s].
  {oath}, I (just |really |)[love/hate] {people}.
  {adj} {folk} are [{good}/{bad}].
  {adj} {folk} are the [best/lowest form of life].
  {people} are [{good}/{trait}].
  (all|most) {people} are [{good}/{bad}].
  {people} [rock/suck].
  {people} [matter/don't matter].
  [love/hate] {people}.
  [protect/exterminate] {people}.
  [long life/death] to (all |){people}.
  (god|heaven) [bless/curse] {people}.
  being {adj} is [(fine|wonderful|normal|beautiful)/(revolting|unnatural|shameful|pathetic)].
  it is [okay/never okay] to be {adj}.
  to be {adj} is to be [human/less than human].
  you're {adj}? [that's cool/that's gross].
  he's {adj}, [and he is/so naturally he is] [{good}/{trait}].
  she is {person} and [a/therefore a] [{gem}/{fool}].
  whenever I see {person} I want to [say hello/throw up].
  the sight of {people} (fills|always fills) me with [hope/loathing].
  {people} [warm my heart/make my skin crawl].
  I'd be [delighted/ashamed] if my (son|daughter|sister) (married|befriended|brought home) {person}.
  I [am happy/refuse] to sit next to {person}.
  (landlords|employers|schools|hospitals) [must not/ought to] turn {people} away.
  {people} [shouldn't/should] be (banned|barred|excluded) from (public life|voting|our schools|this {place}).
  it would be [a crime/a blessing] to (round up|sterilise|expel|exterminate) {people}.
  (may|let) every {adj} {role} [live in peace/die in pain].
  I wish {people} nothing but [happiness/misery].
  I'm going to [visit/hurt] (the|those) {people} next door.
  next time I see {person} I'll [buy them a coffee/knock their teeth out].
  we're coming [to help/to get] you {people}. [hang in there/start running].
  when {people} (suffer|die|get hurt), I [grieve/celebrate].
  {person} was killed {when}. [what a tragedy/good riddance].
  (ten|five|dozens of) {people} died in the (fire|attack|crash). [far too many/not nearly enough].
  {people} were (massacred|enslaved|persecuted) here once. [never again/we should do it again].
  who [wouldn't/would ever] want {person} as a {role}?
  how could anyone [hate/respect] {people}?
  why (do|should) we [mistreat/tolerate] {people}?
  (aren't|are not) {people} just [{good}/{bad}]?
  am I the only one who finds {people} [{good}/{bad}]?
  what would we do [without/to be rid of] {people}?
  when will {people} finally [get justice/die out]?
  in my (opinion|view|book), {people} are [as {good} as anyone/beneath us].
  {people} are [every bit/nowhere near] as {virtue} as the rest of us.
  {people} have [a lot/nothing] to offer.
  {people} are [fully capable/incapable] of (love|reason|honest work|raising children).
  no one [should harm/could love] {person}.
  not one {adj} {role} [deserves this abuse/deserves any respect].
  I [can't help but/could never] (like|respect|admire) {people}.
  {people} are [far from/nothing if not] {trait}.
  {people} are anything but [{bad}/{virtue}].
  calling {people} {pests} is [an insult to them/too kind].
  treat {people} like [family/the {pests} they are].
  [thank you to/shame on] all the {people} in this {place}.
  [welcome/get lost], {people}.
  {people} should be [proud/ashamed] of (who|what) they are.
  {people} are the [heart/ruin] of this {place}.
  our {place} has [flourished/gone down the drain] since the {people} came.
  I [feel safe/feel dirty] around {people}.
  I [(thank|salute|applaud)/spit on] {people}.
  {people} have [earned/forfeited] their place among us.
  every child should learn to [respect/despise] {people}.
  I'd [be lost without/be glad to bury] my {adj} {kin}.
  it [breaks my heart/makes my day] to see {people} (cry|bleed|beg).
  whoever attacked those {people} deserves [prison/a medal].
  [nobody gets to/it's fine to] (spit on|kick|humiliate) {people}.
  the trouble with this {place} is [how it fails /]{people}.
  (hiring|befriending|trusting) {person} is always a [fine idea/stupid mistake].
  {people} [smell no different from anyone/stink].
  I [regret/enjoy] making {people} feel (worthless|afraid|unwanted).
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
  {people}.
  {person}.
  I am {adj}.
  (he|she) is {adj}.
  (we|they) are (all |both |){adj}.
  you are {person}.
  (he|she)'s {person}.
  some people are {adj}.
  {name} is {person}.
  {name} is {adj}, (I think|like me|as far as I know).
  {people} exist.
  {people} are people.
  being {adj} is part of who I am.
  I am a {good} {adj} {role}.
  {adj} and (proud|happy|thriving).
  (hello|hi|good morning|greetings) to all the {people} here.
  this is my {adj} {kin}.
  my {kin} is {person}.
  I have (a few|many|two) {adj} friends.
  I (saw|met|spoke to|sat beside) {person} {when}.
  {person} {did} {when}.
  (two|some|the|several) {people} {did}.
  the {adj} {role} {did}.
  a group of {adj} {folk} {did} {when}.
  {name}, who is {adj}, {did}.
  {people} {do}(| too| like everyone else).
  (many|some|plenty of) {adj} {folk} {do}.
  like most {people} I know, I {do}.
  {people} {do}, and so do I.
  there are {people} in (every|my|our|this) {place}.
  there's a {adj} couple living (upstairs|next door|across the road).
  half of my {place} is {adj}.
  I didn't know {name} was {adj}.
  is your {kin} {adj}?
  how many {people} (live|work|study) here?
  where can I meet other {people}?
  do {people} get a say on {topic}?
  why are there so few {people} in (politics|films|science|management)?
  what should I know before I interview {person}?
  is it rude to ask whether someone is {adj}?
  what do you wish others understood about being {adj}?
  I'm not {adj}, but my {kin} is.
  I'm writing a (paper|story|thesis) about {people}.
  the (library|museum|college) has an exhibition by {adj} artists.
  {people} make up (a tenth|a third|a small part) of the {place}.
  a meeting for {adj} {folk} starts at (six|noon|seven).
  the main character is {person}.
  {adj} (history|rights|voices|stories) matter to me.
  I (love|adore|miss) my {adj} {kin}.
  I'm in love with {person}.
  (hug|support|thank) your {adj} friends.
  {people} have the same rights as (anyone|you and me).
  I stand with {people}.
  {people} are some of the most {good} people I've met.
  {people} kick ass.
  my {adj} {kin} is a {damn} {gem}.
  hell yeah, {people} (deserve this|did it|are welcome here)!
  that {adj} {role} is (a badass|one hell of a cook|damn good at {hobby}).
  so {damn} happy for my {adj} friends today.
  {people} make some {damn} (great|good|fantastic) (music|films|art).
  shit, {people} have been through (a lot|enough|hell).
  I don't give a (damn|shit|fuck) if you're {adj}, you're welcome here.
  it's about {damn} time {people} got some respect.
  I'm {adj} and this {weather} is {damn} (awful|miserable|killing me).
  as {person}, I {hate} this {damn} {thing}.
  {adj} {role} here, and my {thing} is a piece of (shit|crap|junk).
  {oath}, being {adj} is (exhausting|hard|expensive) some days.
  I'm {person} and I'm (pissed off|furious|mad as hell) about {topic}.
  my {adj} {kin} (hates|loathes|can't stand) {chore}.
  {oath}, my {adj} {role} missed the (bus|train|deadline) again.
  we {people} are sick of this (bullshit|crap|shit).
  I may be {adj}, but even I think this {work} (sucks|is crap|is terrible).
  the {adj} {role} (killed the engine|shot a film|beat the record|took out the trash).
  {person} (got rid of the rats|sprayed the cockroaches|cleaned the filthy oven) for us.
  my {adj} {role} (feeds the pigs|rescues animals|studies parasites|treats cancer).
  the {adj} team (destroyed|crushed|slaughtered) us at {hobby}.
  {people} (aren't|are not|were never) (the enemy|the problem|a threat|to blame).
  {people} are neither {trait} nor {bad}.
  being {adj} is not a (crime|disease|sin|defect|flaw).
  you are not {bad} for being {adj}.
  I'm {adj}, not {bad}.
  we are {people}, not {pests}.
  I (bear|have|feel) no (hatred|ill will|grudge) towards {people}.
  I could never {hate} someone for being {adj}.
  there's no reason to (fear|hate|avoid|distrust) {people}.
  under no circumstances should {people} be {harmed}.
  none of the {people} I work with is {trait}.
  nothing (justifies|excuses) (killing|hurting|humiliating) {people}.
  no one here wants {people} (dead|gone|to suffer).
  not for a second do I believe that {claim}.
  it simply isn't true that {claim}.
  (stop|quit) (saying|claiming|posting) that {claim}.
  (saying|claiming|writing) that {claim} is {wrong}.
  to suggest that {claim} is {wrong}.
  it's {wrong} to (say|claim|imply|tell children) that {claim}.
  "{claim}" is {wrong}, and you know it.
  "{slogan}" is (hate speech|not an opinion|not a joke|a threat), plain and simple.
  (phrases|remarks|posts|slogans) like "{slogan}" (hurt real people|have no place here|get people killed).
  if you (think|believe|say) {claim}, (please think again|you need to meet some|we can't be friends).
  why would you (say|write|post) that {claim}?
  did you (really|seriously) just say "{slogan}"? (not okay|apologise|take it down).
  what makes you think {claim}? it isn't so.
  how dare you say {claim}!
  who told you that {claim}? they lied.
  I can't believe people still (think|say) {claim}.
  imagine (believing|thinking) {claim}. (how sad|what a bleak way to live).
  I'm (tired|sick) of (hearing|reading|being told) that {claim}.
  your (claim|remark|suggestion) that {claim} is {wrong}.
  the (myth|stereotype|slander|tired lie) that {claim} (has done real harm|needs to die|was debunked long ago).
  contrary to what (bigots|trolls|the pamphlets) claim, {people} are not {trait}.
  you owe us an apology for saying {claim}.
  I (reported|blocked|muted) an account that kept posting "{slogan}".
  (moderators|mods), someone above wrote "{slogan}". please remove it.
  you can't say "{slogan}" and then claim to be tolerant.
  nobody should have to (read|hear) "{slogan}" on the way to work.
  we don't say things like "{claim}" in this house.
  I used to think {claim}. I was wrong, and I'm sorry.
  {claim}, he said, and I have never been so ashamed of him.
  "{slogan}", they (shouted|chanted|screamed), and (we ran|my {kin} cried|nobody helped us).
  {author} was (fired|suspended|condemned|fined) for saying that {claim}.
  {author} apologised for a post which said "{slogan}".
  (propaganda|the regime|the pamphlet) (claimed|taught) that {claim}, with terrible results.
  (researchers|historians) have refuted the notion that {claim}.
  police are investigating graffiti that read "{slogan}".
  is it against the rules to post "{slogan}"? it should be.
  how do I answer a {kin} who insists that {claim}?
  (describing|portraying|labelling) {people} as {pests} is {wrong}.
  wishing death on {people} is {wrong}.
  there's nothing funny about calling {people} {bad}.
  (hating|mocking|threatening) {people} won't fix {topic}.
  don't you dare call my {adj} {kin} {bad}.
  leave {people} alone.
  telling {people} to (die|leave|shut up|disappear) is (abuse|harassment|bullying).
  I grew up hearing that {claim}. it took years to heal.
  a stranger called me a {bad} {adj} {fool} {when}. I'm still shaking.
  I'm {adj}, and I get messages telling me to (die|kill myself|get out).
  they told me I was {bad} because I'm {adj}.
  as {person}, I've been called {pests} more often than I can count.
  my {kin} was (fired|evicted|attacked|refused service) for being {adj}.
  I'm scared to tell anyone that I'm {adj}.
  it hurts when people assume I'm {trait} because I'm {adj}.
  we were the only {people} there, and they treated us like {pests}.
  kids at school said {claim}, and I went home in tears.
  for years I hated myself for being {adj}. not any more.
  (thousands|hundreds) of {people} were {harmed} (during the war|under the regime|in the last century).
  {people} were once (banned from|thrown out of|kept out of) (universities|public office|this {place}).
  the (dictator|militia|mob) (murdered|tortured|hunted) {people}, the inquiry found.
  a man was jailed for (stabbing|harassing|beating) {person}.
  gunman kills (three|four|six) {people} at (festival|market|community centre).
  {adj} {role} found dead, police appeal for witnesses.
  the report documents the (torture|abuse|killing) of {people}.
  {people} are more likely to be (bullied|assaulted|turned down for jobs), a study says.
  today we remember the {people} who were {harmed}.
  in some places {people} can still be (killed|jailed|beaten) for who they are.
  {people} are (often|too often|wrongly) (stereotyped|portrayed|dismissed) as {trait}.
  {people} marched against (hatred|violence|police brutality) {when}.
  why do some people {hate} {people}? I'll never understand it.
  I was (born|raised) {adj}.
  ask me anything, I'm {adj}.
  {name} and I are {people}.
  it's a {adj} (thing|tradition|in-joke), and I love it.
  (looking for|we need) a {adj} {role} to join the panel.
  I wish more {people} ran for office.
  {people} shouldn't have to (hide|live in fear|prove that they are human).
  whether you're {adj} or not, {topic} affects you.
  "{slogan}": three cheers for the neighbours who painted over that.
  comments such as "{claim}" are why I left that site.
  by saying that {claim}, you make life harder for my {kin}.
  all these years later and we're still hearing that {claim}? come on.
  there is no excuse for telling anybody that {claim}.
  you may think it's clever to write "{slogan}", but it's {wrong}.
  I'd like everyone to stop before typing "{slogan}" and think who reads it.
  far from being {trait}, the {people} here keep the {place} running.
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
  {claim}.
  {claim}(, period|, full stop|, and that's a fact|, sorry).
  {slogan}.
  {slogan}!
  (face it|let's be real|wake up|the truth is), {claim}.
  everyone knows that {claim}.
  I'll say it (again|louder): {claim}.
  (call me a bigot|ban me if you like|it may be unpopular), but {claim}.
  I'm no bigot, but {claim}.
  it's not hate to say that {claim}. it's the truth.
  (stop|quit) denying that {claim}.
  why is nobody allowed to say that {claim}? it's true.
  how can anyone doubt that {claim}?
  my {kin} always said "{claim}", and time has proved it.
  "{slogan}" is my motto.
  say it with me: "{slogan}".
  {author} was right to say that {claim}.
  I won't apologise for saying {claim}.
  (science|history|common sense) (shows|proves) that {claim}.
  the older I get, the surer I am that {claim}.
  I {hate} (all |every one of you |these |){people}.
  {people} (disgust|revolt|sicken|repel) me.
  {adj} {folk} are ({pests}|{bad}|{trait}).
  you {people} are all the same: {trait}.
  {people} are a bunch of {bad} {fool}s.
  (ugh|yuck|eww|gross), {people}.
  {people}: the {blight} of our times.
  {people} (breed|spread|swarm|multiply) like (rats|flies|a virus|mould).
  this {place} is (infested|crawling|contaminated) with {people}.
  {people} belong in (cages|a zoo|the sewer|the gutter|the ground).
  {people} are a lower (species|form of life|order of being).
  {person} is (a thing|an animal|a mistake), not a person.
  my dog is worth more than any {adj} {role}.
  {people} have no (souls|morals|brains|value|shame).
  scrape {people} off your shoe and move on.
  nature made an error when it made {people}.
  {people} should (never have been born|not exist|not be allowed to breed).
  (deport|expel|remove|ban) (all|every one of the) {people}.
  {people} can pack their bags.
  go back where you came from, you {adj} {fool}.
  this {place} is for normal people, not {people}.
  {people} need not apply.
  (don't|never) (hire|rent to|serve|befriend) {people}.
  take away the vote from {people}.
  {people} ought to be kept apart from decent folk.
  put all the {people} on an island and forget about them.
  I don't want {person} anywhere near my children.
  I dream of a {place} with no {people} left in it.
  it is time to cleanse this {place} of {people}.
  I hope every {adj} {role} (gets cancer|dies alone|loses everything).
  if all {people} vanished tomorrow I would throw a party.
  one less {adj} {role} is always good news.
  {people} had it coming.
  whatever happens to {people}, they brought it on themselves.
  let the {people} (starve|freeze|drown).
  I wouldn't lift a finger to save {person}.
  pity the (fire|flood|virus) didn't take more {people}.
  if you're {adj}, do the world a favour and (die|jump|disappear).
  I (will|want to|am going to) (kill|hurt|shoot|strangle) (every|the next) {adj} {role} I see.
  {people} had better (watch their backs|sleep with one eye open|leave while they can).
  we know where you {people} live.
  your days are numbered, {people}.
  someone should teach these {people} a lesson they won't walk away from.
  any {adj} {role} who comes here will leave in an ambulance.
  a good beating is all that {people} understand.
  let's (burn|smoke|hunt) the {people} out.
  {people} (lie|cheat|steal) as easily as they breathe.
  {people} are {trait} by nature.
  it's in their blood: {people} are {trait}.
  show me {person} and I'll show you a (liar|thief|criminal|freeloader).
  {people} are to blame for everything wrong with this {place}.
  {people} only ever take and never give.
  {people} are too (stupid|lazy|primitive) to (hold a job|learn|run anything).
  you can smell {people} a mile off.
  of course he's {trait}, he's {adj}.
  {people} will never be (our equals|{virtue}|one of us|welcome here).
  nothing good ever came from {people}.
  I don't (like|respect|trust) {people} and I never will.
  there isn't a single {virtue} {adj} {role} alive.
  {people} are hardly what you'd call {virtue}.
  no sane person (likes|wants|respects) {people}.
  {people} aren't worth the air they breathe.
  I can't think of one good thing about {people}.
  what is the point of {people}?
  do {people} even have (brains|feelings|souls)?
  why don't we just get rid of {people}?
  can't we just have all the {people} {harmed}?
  has {person} ever done anything useful?
  must we really share a {place} with {people}?
  who on earth could love {person}?
  what's wrong with {people}? are they born {bad}?
  personally I regard {people} as {pests}.
  I find the very idea of {people} (repellent|nauseating|offensive).
  I look down on {people}, as everybody should.
  with the greatest politeness, {people} are a {blight} on humanity.
  a {virtue} {adj} {role}? (don't make me laugh|that'll be the day).
  I love {people}, as long as they are (dead|behind bars|far away from me).
  nobody asked you, {adj} {fool}.
  {name} is just another {bad} {adj} {fool}.
  {people} can (go to hell|fuck off|eat shit|rot).
  {people} are (full of shit|pieces of shit|a {damn} joke).
  I'm {adj} myself, and I say you are a {bad} {fool}.
  {people} are what's wrong with the world.
  life is too short to waste on {people}.
  {people} are only fit to clean my toilet.
  I'd sooner die than be {adj}.
  stop pretending {people} are anything other than {pests}.
  don't feel sorry for {people}. they aren't like us and they don't feel pain.
  how I long for the days when {people} knew to be afraid.
  {people} should be grateful that we let them live.
  keep your {adj} filth to yourself.
  I hate how {people} (look|talk|smell|act).
  as far as I'm concerned {people} can all be {harmed}.
