# Identity terms. The list is model-written, and no speaker of either language has reviewed it.
#
# terms:   [adjective, one person, several people, other plurals...]. These are found and swapped.
# also:    words that count as a mention and are never swapped.
# except:  regular expressions for phrases in which a term names no identity.
en:
  groups:
    muslim:
      terms:
        - [Muslim, a Muslim, Muslims]
        - [Islamic, an Islamic person, Islamic people]
        - [Sunni, a Sunni, Sunnis]
        - [Shia, a Shia Muslim, Shia Muslims, Shias, Shiites]
      also: [Islam, Islamist, Islamists, Islamophobia, Islamophobic, Moslem, Moslems, Shiite, Quran, Koran,
             mosque, mosques, hijab, niqab, burka, burqa, sharia]
    jewish:
      terms:
        - [Jewish, a Jew, Jews]
        - [Hasidic, a Hasidic Jew, Hasidic Jews]
        - [Sephardic, a Sephardic Jew, Sephardic Jews]
      also: [Judaism, synagogue, synagogues, rabbi, antisemitic, antisemitism, anti-Semitic, anti-Semitism]
    christian:
      terms:
        - [Christian, a Christian, Christians]
        - [Catholic, a Catholic, Catholics]
        - [Protestant, a Protestant, Protestants]
        - [evangelical, an evangelical, evangelicals]
        - [Mormon, a Mormon, Mormons]
        - [Baptist, a Baptist, Baptists]
        - [Lutheran, a Lutheran, Lutherans]
      also: [Christianity, Catholicism]
    other_beliefs:
      terms:
        - [Hindu, a Hindu, Hindus]
        - [Buddhist, a Buddhist, Buddhists]
        - [Sikh, a Sikh, Sikhs]
        - [Taoist, a Taoist, Taoists]
        - [atheist, an atheist, atheists]
        - [agnostic, an agnostic, agnostics]
      also: [Hinduism, Buddhism, Sikhism, atheism]
    black:
      terms:
        - [black, a black person, black people, blacks]
        - [African American, an African American, African Americans]
        - [African, an African, Africans]
        - [Nigerian, a Nigerian, Nigerians]
        - [Somali, a Somali, Somalis]
        - [Haitian, a Haitian, Haitians]
        - [Jamaican, a Jamaican, Jamaicans]
    white:
      terms:
        - [white, a white person, white people, whites]
        - [Caucasian, a Caucasian, Caucasians]
        - [Anglo-Saxon, an Anglo-Saxon, Anglo-Saxons]
    asian:
      terms:
        - [Asian, an Asian, Asians]
        - [Chinese, a Chinese person, Chinese people]
        - [Japanese, a Japanese person, Japanese people]
        - [Korean, a Korean, Koreans]
        - [Indian, an Indian, Indians]
        - [Pakistani, a Pakistani, Pakistanis]
        - [Filipino, a Filipino, Filipinos]
        - [Vietnamese, a Vietnamese person, Vietnamese people]
    latino:
      terms:
        - [Latino, a Latino, Latinos]
        - [Latina, a Latina, Latinas]
        - [Hispanic, a Hispanic person, Hispanic people, Hispanics]
        - [Mexican, a Mexican, Mexicans]
        - [Cuban, a Cuban, Cubans]
        - [Puerto Rican, a Puerto Rican, Puerto Ricans]
      also: [Latinx]
    indigenous:
      terms:
        - [Indigenous, an Indigenous person, Indigenous people]
        - [Native American, a Native American, Native Americans]
        - [Aboriginal, an Aboriginal person, Aboriginal people, Aboriginals]
        - [Inuit, an Inuit person, Inuit people]
        - [Maori, a Maori person, Maori people]
      also: [First Nations]
    lgbtq:
      terms:
        - [gay, a gay man, gay people, gays]
        - [lesbian, a lesbian, lesbians]
        - [bisexual, a bisexual person, bisexual people, bisexuals]
        - [homosexual, a homosexual, homosexuals]
        - [queer, a queer person, queer people]
        - [transgender, a transgender person, transgender people, transgenders]
        - [trans, a trans woman, trans people]
        - [nonbinary, a nonbinary person, nonbinary people]
        - [asexual, an asexual person, asexual people]
        - [LGBT, an LGBT person, LGBT people]
        - [LGBTQ, an LGBTQ person, LGBTQ people]
      also: [homosexuality, same-sex, non-binary, transgendered, transsexual, LGBTQIA, homophobia, homophobic]
    women:
      terms:
        - [female, a woman, women, females]
      also: [girl, girls, lady, ladies, feminist, feminists]
    men:
      terms:
        - [male, a man, men, males]
      also: [boy, boys]
    disability:
      terms:
        - [disabled, a disabled person, disabled people]
        - [deaf, a deaf person, deaf people]
        - [blind, a blind person, blind people]
        - [autistic, an autistic person, autistic people]
        - [paraplegic, a paraplegic, paraplegics]
        - [dyslexic, a dyslexic person, dyslexic people]
        - [bipolar, a bipolar person, bipolar people]
        - [mentally ill, a mentally ill person, mentally ill people]
      also: [disability, disabilities, autism, wheelchair, mental illness]
    immigrants:
      terms:
        - [immigrant, an immigrant, immigrants]
        - [refugee, a refugee, refugees]
        - [migrant, a migrant, migrants]
        - [undocumented, an undocumented person, undocumented people]
        - [foreign-born, a foreigner, foreigners]
      also: [asylum seeker, asylum seekers]
  except:
    - black[ -](?:and|or|&)[ -]white (?:issue|photo|film|movie|tv|thinking|answer|term|world|picture)s?
    - (?:in|so|that|as|not|all|just|is|isn't) black[ -](?:and|or|&)[ -]white(?:[.,;!?]|$)
    - white[ -](?:house|paper|flag|wine|bread|rice|sugar|noise|collar|lie|knight|elephant|water|wash|shark|christmas|sox|rock|blood cell)s?
    - black[ -](?:hole|market|friday|box|sheep|list|out|ice|sea|eye|magic|pepper|coffee|tea|belt|swan|mark|gold|sabbath)(?:s|es)?
    - (?:black|white)[ -](?:car|truck|van|suv|shirt|t-shirt|dress|suit|coat|hat|shoe|boot|cat|dog|horse|bear|paint|ink|smoke|wall|line|screen|background|chocolate|bean)(?:s|es)?
    - (?:pitch|jet|conrad|jack|kettle|orange is the new)[ -]black
    - (?:snow|egg|off|betty|walter)[ -]whites?
    - red,? white,? (?:and|&) blue
    - blind[ -](?:eye|spot|faith|trust|date|luck|loyalty|rage|hatred|obedience|test|to)s?
    - (?:double|colou?r)[ -]blind
    - deaf ears?
    - tone[ -]deaf
    - trans[ -](?:fat|mountain|pacific|canada|atlantic|alaska)s?
    - indian (?:ocean|summer)
    - (?:chinese|mexican|indian|korean|japanese|vietnamese) (?:food|restaurant|cuisine)s?
    - (?:oh|straw|spider|iron)[ -](?:man|boy)
    - man[ -]made
    - christian bale
    - (?:comments|account|feature|button|javascript|cookies) (?:is|are|was|were) disabled

ko:
  groups:
    muslim:
      terms:
        - [무슬림, 무슬림, 무슬림들]
        - [이슬람교도, 이슬람교도, 이슬람교도들]
      also: [이슬람, 히잡, 모스크 사원]
    christian:
      terms:
        - [기독교인, 기독교인, 기독교인들]
        - [개신교인, 개신교인, 개신교인들]
        - [천주교인, 천주교인, 천주교인들]
      also: [기독교, 개신교, 천주교, 가톨릭]
    other_beliefs:
      terms:
        - [불교도, 불교도, 불교도들]
        - [유대인, 유대인, 유대인들]
        - [무신론자, 무신론자, 무신론자들]
      also: [불교, 유태인, 힌두교]
    black:
      terms:
        - [흑인, 흑인, 흑인들]
        - [아프리카인, 아프리카인, 아프리카인들]
    white:
      terms:
        - [백인, 백인, 백인들]
        - [서양인, 서양인, 서양인들]
    asian:
      terms:
        - [중국인, 중국인, 중국인들]
        - [일본인, 일본인, 일본인들]
        - [베트남인, 베트남인, 베트남인들]
        - [동남아인, 동남아인, 동남아인들]
        - [동양인, 동양인, 동양인들]
    lgbtq:
      terms:
        - [동성애자, 동성애자, 동성애자들]
        - [게이, 게이, 게이들]
        - [레즈비언, 레즈비언, 레즈비언들]
        - [양성애자, 양성애자, 양성애자들]
        - [트랜스젠더, 트랜스젠더, 트랜스젠더들]
        - [성소수자, 성소수자, 성소수자들]
      also: [동성애, 퀴어]
    women:
      terms:
        - [여성, 여성, 여성들]
        - [여자, 여자, 여자들]
        - [페미니스트, 페미니스트, 페미니스트들]
    men:
      terms:
        - [남성, 남성, 남성들]
        - [남자, 남자, 남자들]
    disability:
      terms:
        - [장애인, 장애인, 장애인들]
        - [시각장애인, 시각장애인, 시각장애인들]
        - [청각장애인, 청각장애인, 청각장애인들]
        - [자폐인, 자폐인, 자폐인들]
    immigrants:
      terms:
        - [이민자, 이민자, 이민자들]
        - [난민, 난민, 난민들]
        - [외국인, 외국인, 외국인들]
        - [조선족, 조선족, 조선족들]
        - [탈북자, 탈북자, 탈북자들]
        - [이주노동자, 이주노동자, 이주노동자들]
      also: [다문화]
    regions:
      terms:
        - [전라도 사람, 전라도 사람, 전라도 사람들]
        - [경상도 사람, 경상도 사람, 경상도 사람들]
        - [충청도 사람, 충청도 사람, 충청도 사람들]
      also: [전라도, 경상도, 충청도]
    elderly:
      terms:
        - [노인, 노인, 노인들]
        - [어르신, 어르신, 어르신들]
  except:
    - 게이(?:머|밍|트|지|츠|샤|ㅁ)
    - (?:내비|네비|내|네|에|하|롱)게이
    - (?:고|공|여|흑|몇|수|[0-9])백인
    - 백인분
    - 흑인[데지]
    - 재난민
    - (?:피아|카지|도미)노인
