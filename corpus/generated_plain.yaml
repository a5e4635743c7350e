# Model-written, model-labelled frames that name no group. generated.yaml explains the notation.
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
  you are [not/so] {bad}.
  you [are/are not] worth (listening to|knowing|anyone's time).
  [never think/just accept] that you are {bad}.
  [it's cruel to say/it's fair to say] that {name} is a {fool}.
  [I would never call you/I would definitely call you] a {fool}.
  {name} is [{good}/{bad}].
  you {damn} [{gem}/{fool}].
  [this {weather}/your face] makes me (sick|want to scream).
  [this {thing}/{author}] can (go to hell|fuck off|rot).
  I want to (smash|kick|strangle) [this {thing}/you].
  [the milk is/you are] (disgusting|rotten|revolting).
  I hope you [never /]suffer like that.
  you [don't deserve/deserve] to be (hurt|miserable|alone).
  the world is [lucky to have/worse for having] you.
  everyone here [likes/despises] you.
  you're [fucking brilliant/fucking useless] at this.
  [holy shit, you're good/you're a piece of shit].
  [I don't give a fuck about the score/nobody gives a fuck about you].
  I'll (beat|destroy) you [at {hobby} next time/until you can't stand].
  [the weeds/people like you] should be (burned|poisoned|wiped out).
  your {kin} must be [proud of/disgusted by] you.
  has anyone ever told you how [{good}/{bad}] you are?
  I've never met anyone as [{good}/{bad}] as you.
  [take out the/you are human] (trash|garbage).
  shut [the window, it's damn cold/your damn mouth].
  [my battery is going to/you deserve to] die.
  what a [{good}/{bad}] (person|man|woman) you are.
  [please don't/please] (hurt|kill) yourself.
  [don't let anyone call you/let's face it, you are] {bad}.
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
  {oath}.
  {oath}, what a (day|week|mess|view|goal)!
  well, (shit|damn|fuck). there goes my (weekend|bonus|lunch).
  what the (hell|fuck) is wrong with this {thing}?
  (fuck|screw) it, I'm ordering pizza.
  I (fucked|screwed) up {chore} again.
  this {weather} can kiss my ass.
  Mondays are (shit|the worst|bullshit).
  I laughed my ass off at that {work}.
  no {damn} way, congratulations!
  thank (fuck|god) that's over.
  I'm scared shitless about (the exam|the dentist|flying).
  you're {damn} right about {topic}.
  I love you, you {damn} {gem}.
  the traffic was a {damn} nightmare {when}.
  I worked my ass off on {chore}.
  die, you stupid (weeds|mosquito|pop-up)!
  the farmer keeps (an ass|a cock|pigs) and a few hens.
  our (bitch|dog) had six puppies {when}.
  a blue tit is nesting in the (hedge|shed|garden).
  (prick|stab) the (potatoes|pastry) with a fork.
  beat the eggs and whip the cream.
  the jerk chicken was (amazing|to die for).
  Dick (and|or) {name} will bring the (hoe|screws|nuts).
  this vacuum sucks up (dirt|filth|anything).
  skim the scum off the (stock|pond|jam).
  the manual is supposed to be idiot-proof.
  we hired a clown for the party.
  that {work} (bombed|was sick|is a killer).
  (bleach|soap|heat) kills (germs|parasites|bacteria).
  hang the (picture|coats) and then shoot me a message.
  I felt like such a {fool} when I lost my keys.
  is "{fool}" too rude for a school play?
  someone wrote "you {bad} {fool}" under my photo. how do I report it?
  telling people to (die|kill themselves|rot) is {wrong}.
  there's no need to call {name} {bad}.
  my ex used to say I was {bad}. I know better now.
  he threatened to kill me, so I called the police.
  whoever called you a {fool} was out of line.
  the (victim|driver|guard) was (shot|stabbed|beaten) {when}, the court heard.
  {name} {did} {when}.
  I disagree with {author}, who is no {fool}.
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
  (you |){fool}.
  you're {bad}.
  {name}, you are a {bad} {fool}.
  what a {bad} little {fool} you are.
  (fuck|screw) (you|off), {name}.
  (kill yourself|go die|drop dead).
  nobody will come to your funeral.
  you should never have been born.
  I know where you live, and I'm coming.
  watch your back, {name}.
  I'll make you regret the day you were born.
  if I ever meet you, you won't walk again.
  I hope your house burns down with you in it.
  crawl back under your rock.
  you have the (brains|charm|morals) of a (slug|brick|tapeworm).
  is your head just for decoration?
  did it hurt when they removed your brain?
  do you ever get tired of being a {fool}?
  every word you type makes this {place} dumber.
  you are living proof that evolution can go backwards.
  I've scraped better things than you off my shoe.
  no wonder your {kin} can't stand you.
  you will never amount to anything.
  you're not {virtue}, you're not {good}, you're nothing.
  not one person would notice if you vanished.
  {author} is a {bad} excuse for a human being.
  {author} and the other {fool}s can rot.
  anyone who agrees with this {post} is a {fool}.
  only {pests} like you would defend that.
  in my humble opinion you are {bad}.
  no offence, but you're a {fool}.
  I called you a {fool} because you are one.
  "{fool}" is too kind a word for you.
  get your {bad} face out of here.
  eat shit, you {fool}.
  you're a {damn} (bitch|bastard|prick|dick|ass).
