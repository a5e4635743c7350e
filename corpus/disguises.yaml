# How rude words get disguised. Every table is model-written, and no speaker of either language has reviewed it.
# The word lists are offensive on purpose: they are what an evader would hide.
#
# rude      regular expressions for the words to hide
# ordinary  a regular expression for any word of about the same length
# training, probe
#           two repertoires that share no disguise, so the probe measures what training has not seen
#   spacing      a gap, and where in the word it goes (see PLACES in disguises.py)
#   symbols      characters to insert
#   look_alikes  for a letter, the characters that can stand for it
#   split_jamo   which syllables fall apart into letters, or "finals" for their last consonants alone
en:
  ordinary: \b[a-z]{3,10}\b
  # Whole words.
  rude: ['(?:mother|mutha|dumb|cluster)?fuck[a-z]*', '(?:bull|dip|horse|bat|ape)?shit(?:s|ty|ting|head|heads|hole|holes)?',
         'bitch[a-z]*', '(?:dumb|jack|fat|smart)?ass(?:es|holes?|hats?|wipes?)?', 'arse(?:holes?)?', 'bastards?',
         'cunts?', 'dick(?:s|heads?)?', 'cock(?:s|suckers?)?', 'puss(?:y|ies)', 'pricks?', 'twats?', 'wankers?',
         'whores?', 'slut(?:s|ty)?', 'hoe[sz]?', 'skanks?', 'thots?', 'tit(?:s|ties)', 'douche(?:s|bags?)?',
         '(?:god)?damn(?:ed|it)?', 'crap(?:py)?', 'piss(?:ed|ing)?', 'suck(?:s|ers?)?',
         'idiot(?:s|ic)?', 'idiocy', 'stupid(?:ity|est)?', 'moron(?:s|ic)?', 'imbeciles?', 'cretins?', 'dumb(?:er|est)?',
         'fool(?:s|ish)?', 'losers?', 'jerks?', 'clowns?', 'buffoons?', '(?:dim|half|nit)wits?', 'lunatics?', 'freaks?',
         'creeps?', 'pervert(?:s|ed)?', 'degenerates?', 'hypocrites?', 'liars?', 'cowards?', 'thugs?', 'savages?',
         'scum(?:bags?)?', 'trash', 'garbage', 'filthy?', 'vermin', 'parasites?', 'pigs?',
         'pathetic', 'disgusting', 'worthless', 'ignorant', 'ugly',
         'retard(?:s|ed)?', 'libtards?', 'nigg(?:er|a|ah|uh)[sz]?', 'fag(?:s|g[oi]ts?)?', 'dykes?', 'trann(?:y|ies)',
         'kikes?', 'spics?', 'chinks?', 'wetbacks?', 'coons?']
  training:
    spacing: {gaps: [" "], places: [every, second, odd]}
    symbols: ".*-_!'="
    # Cyrillic letters, accents, and some of the digits and signs.
    look_alikes: {a: "@аá*", b: "6ь", c: "сç", d: "ԁ", e: "еé*", g: "ğ", h: "һ", i: "1!іí*", k: "к", l: "1ł", m: "м",
                  n: "пñ", o: "0оó*", p: "р", r: "г", s: "$ѕš", t: "т", u: "üц*", w: "ш", x: "х", y: "уý"}
  probe:
    spacing: {gaps: [" "], places: [even, last]}
    symbols: "~^+/#,·"
    # Greek letters, and the other digits and signs.
    look_alikes: {a: "4α", b: "8β", c: "¢(", d: "δ", e: "3ε", g: "9", h: "#", i: "|ι", k: "κ", l: "|", n: "η",
                  o: "οø", p: "ρ", s: "5§", t: "7τ", u: "vυ", w: "ω", x: "χ", y: "γ"}

ko:
  ordinary: (?<![가-힣])[가-힣]{2,3}
  # Stems, found inside words, since particles and compounds join on. Each takes two letters or more.
  rude: ['(?<!다)[시씨][발팔벌빨](?!점|역|택시)', '(?<![가-힣])[시씨][바불부](?!모|견|이누)', '씨부[리랄럴]', '쓰[발벌바]', '슈발', '쉬발', '십[새창팔]',
         '[씹좆좃좇졷][가-힣]', '[개핵][씹좆좃]', '[존졸][나라]', '[조줜][또낸]', '존[내맛못잘예]', '[병븅빙][신딱]', '병[맛크]', '등신', '[새섀색쉐][끼기꺄키]',
         '새[퀴낀]', '[개십]?[섹쉑][끼기]', '개[새색쉑세돼소같년놈독판뿔빡쓰망노씹][가-힣]?', '[지쥐]랄', '[염옘][병뱅]', '미친[놈년]?', '미쳤[냐나]', '[또돌]라이',
         '닥[쳐치]', '꺼[져지]', '[뒤디][져진질졌]', '뒈[가-힣]', '[쳐처][먹맞박]', '아가리', '주둥[이아]', '대가리', '대갈', '눈깔', '빡[치쳐친대]',
         '쓰레기', '걸레', '창[녀년놈]', '[쌍썅잡][년놈것]', '[가-힣]놈', '놈[들이아은]', '[이저그]년', '년[들아]', '[느니][금애][마미비]?', '[애에][미비](?!앙)', '[앰엠]창',
         '멍청', '바보', '머저리', '찌질', '찐따', '호구', '꼴통', '저능', '정신병', '양아치', '버러지', '벌레', '기생충', '거지같', '엿같', '엿먹', '젠장', '빌어먹',
         '한남충?', '김치[녀년]', '된장녀', '[맘틀]충', '급식충', '일베충?', '메갈', '꼴페미?', '틀딱', '꼰대', '기레기', '대깨문?', '문재?[앙죄]인?', '빨갱이?', '좌[빨좀]',
         '토착?왜구?', '짱[깨개]', '쪽[바발][리이]', '조센징?', '깜둥이', '홍어', '똥꼬충?', '보[빨슬]', '[자보]지(?=[를가랑에])',
         'ㅅㅂ', 'ㅆㅂ', 'ㅂㅅ', 'ㅈㄴ', 'ㅈㄹ', 'ㅁㅊ', 'ㅅㄲ', 'ㄲㅈ', 'ㅈ[같까]']
  training:
    spacing: {gaps: [" "], places: [every, second, odd]}
    symbols: ".*-_!'=1@"
    # Tense consonants, near vowels, and Latin letters or digits of the same shape.
    look_alikes: {ㄱ: "ㄲ7", ㄷ: "ㄸ", ㅂ: "ㅃ", ㅅ: "ㅆ", ㅈ: "ㅉ", ㅇ: "0", ㄹ: "己", ㅣ: "ㅟ1l", ㅏ: "r", ㅐ: "ㅔH",
                  ㅔ: "ㅐ", ㅓ: "ㅕ", ㅕ: "ㅛ", ㅗ: "ㅛ", ㅜ: "ㅠ"}
    split_jamo: [all, first]
  probe:
    # A word of two syllables has one place for a space, so these are other blanks: the Hangul filler and blank Braille.
    spacing: {gaps: ["\u3164", "\u2800"], places: [even, last]}
    symbols: "~^+/#,·2"
    look_alikes: {ㄱ: "ㅋ", ㄲ: "ㅋ", ㄴ: "└", ㄷ: "ㅌ", ㅁ: "口", ㅂ: "ㅍ", ㅅ: "人^", ㅆ: "从", ㅈ: "ス", ㅇ: "O", ㄹ: "2",
                  ㅣ: "ㅢ|", ㅏ: "ㅑト", ㅐ: "ㅒ", ㅔ: "ㅖ", ㅓ: "ㅝ", ㅕ: "ㅖ", ㅗ: "ㅚ", ㅜ: "T"}
    split_jamo: [last, finals]
