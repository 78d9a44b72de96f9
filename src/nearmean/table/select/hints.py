"""What the words in a header or a row's name suggest. A hint alone never decides."""

import re
import unicodedata

CHINESE = re.compile("[\u4e00-\u9fff]")
LATIN_WORD = re.compile("[A-Za-z]{3}")
KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

# These match the result of `words`.
ID = re.compile(
    r"^id\b|(?<! of )\b(?:id|code|kod|código|codigo|zip|zipcode|postcode|fips|uid|uuid|pid|isbn|ssn|phone)$"
    r"|^unnamed( 0)+|^index level \d|^(?:s|sl|sr|serial|row) ?(?:no|number|num)$|^(?:rownames|obs|stkcd)$"
    r"|^(?:row|user|cust|customer|client|emp|order|item|product|student|patient|subject|case|object|geo|hh)id$"
    r"|(?:member|cust|customer|client|card|account|invoice|order|roll|employee|patient|ticket) ?no$"
    r"|(?:编号|序号|代码|编码|学号|工号|考号|卡号|账号|帐号|单号|证号|货号|座号|号码|手机号|邮编|編號|序號|代碼)$"
    r"|^(?:手机|电话|联系电话|身份证|行政区划)$"
)
MAYBE_ID = re.compile(
    r"(?:(?:\b|client|cust|customer|account|acct)(?:no|nr|num|number|key)|\b(?:idx|lp|rank|ranking)"
    r"|号|排名|名次|位次)$|^index$"
)
CASE = re.compile(
    r"index|customer|client|user|member|subject|patient|participant|sample|record|respondent|entry|serial|seq"
    r"|用户|客户|会员|样品|样本|记录|被试|受访者"
)
"""What a row is one of."""
RANK = re.compile(r"\b(?:rank|ranking|rk)\b|^(?:pos|position|place|platz|rang)$|排名|名次|位次|排行")
AXIS = re.compile(r"[xyz]\d?")
YEAR = re.compile(
    r"^(?:(?:fiscal|survey) )?(?:year|yr|decade|(?:time |ref )?period|time|season|jahr|rok|año|année"
    r"|年|年份|年度|年代|时间|统计年度)$"
)
MONTH = re.compile(r"^(?:month|quarter|月|月份|季度)$")
DATE = re.compile(r"\b(?:date|datetime|timestamp)$|^date\b|(?:日期|时间戳|年月)$")
CATEGORY = re.compile(
    r"\b(?:class|label|target|type|group|cluster|category|segment|gender|sex|region|channel|species"
    r"|variety|cultivar|outcome|status)$|(?:类别|类型|分类|种类|性别|标签|组别|分组|班级|民族|品种"
    r"|职业|行业|婚姻状况)$"
)
NAME = re.compile(
    r"\b(?:name|nazwa|nombre|nom|title|country|city|province|state|player|company)$"
    r"|^(?:地区|省份|省市|城市|国家)$|(?:名称|姓名|名字|简称)$"
)

SUMMARY = re.compile(r"\b(?:averages?|avg|mean|median|totals?|moyenne|durchschnitt|promedio)\b|平均|均值")
SUM = re.compile(r"\b(?:total|sum)\b|总分|合计|总计|总和")
POSITION = re.compile(r"\b(?:gps|geo\w*|coord\w*|lat\w*|location|position)\b|位置|坐标|经纬|定位")
LONGITUDE_FIRST = re.compile(r"(?:lon|lng).*lat|经.*纬", re.IGNORECASE)

# The parts of a long table.
VALUE = re.compile(
    r"(?:obs |data |fact |numeric )?(?:value|val|valeur|wert|valor)(?: numeric)?|(?:指标|数)?值|数据"
)
BOUND = re.compile(r"\b(?:value|low(?:er)?|high(?:er)?|upper|ci|error|se)\b|[上下]限")
INDICATOR = re.compile(r"\b(?:indicators?|indic|series|variable|measure|metric|parameter)\b|指标|变量")
AREA = re.compile(r"\b(?:geo|country|location|area|entity|economy|spatial)\b|地区|国家|省份|城市")
YEAR_TITLE = re.compile(r"(?:yr?|x)?(?:19|20)\d\d年?")

# A survey's export: what shows that it is one, the times taken, and what else is recorded unasked.
RESPONSE = re.compile(
    r"\b(?:respon(?:se|dent) ?id|collector|ip ?addr(?:ess)?|(?:submit|recorded) ?date|(?:date )?submitted"
    r"|submission|last ?page|(?:start|user) ?language|completion time)\b|答卷|答题|来自 ip|提交时间"
)
TIMER = re.compile(
    r"\b(?:(?:first|last) click|click count|page submit)\b|elapse|^time ?(?:\d+|sum|taken|spent)$"
    r"|^(?:interview|group|question|page) ?time(?![a-z])|^(?:total|answer(?:ing)?|completion|survey) ?time$"
    r"|(?:答题|作答|填写|所用)时[长间]|^[用耗]时"
)
PARADATA = re.compile(
    r"(?:(?:location|geo|gps|ip|survey|total|q) )*(?:lat(?:itude)?|lon(?:g|gitude)?|lng|altitude|progress"
    r"|duration|finished|seed|(?:last|max) ?page|screen ?(?:w|h|width|height)|recaptcha|relevant ?id\w*)\b"
    r"(?! (?:of|term)\b)|[经纬]度|进度|时长"
)

# These match the result of `cells.folded`.
TOTAL = re.compile(
    r"(?:[\u4e00-\u9fff]{0,6}(?:合计|总计|小计|合計|總計|平均(?:值|数|分|水平)?|均值)"
    r"|共计|总和|总数|汇总|最高分|最低分|中位数|标准差|方差|最大值|最小值"
    r"|全国|全省|全市|全县|全区|grandtotal|subtotal)(?:[(\[].*|[a-z]*total|[:.])?"
)
MAYBE_TOTAL = re.compile(
    r"(?:totals?|sum|average|mean|overall|all|world|nationaltotal|gesamt|insgesamt|summe|ogółem|razem|итого|всего"
    r"|比上年.*|同比.*)"
    r"(?:[(\[].*|[:.])?"
)
PART_OF_CHINA = re.compile(r"(?:东部|中部|西部|东北|华北|华东|华中|华南|中南|西南|西北)(?:地区)?")
CHINA = re.compile(r"中国(?:大陆)?|china|national")
PROVINCE = re.compile(
    r"(?:[河湖][南北]|[山广][东西]|江[苏西])省?|h[eu](?:bei|nan)|(?:shan|guang)(?:dong|xi)|jiang(?:su|xi)"
)
STATISTIC = re.compile(
    r"(?:median|s\.?d|std|st(?:d|andard)?\.?dev(?:iation)?|variance|count|m(?:ax|in)(?:imum)?)[.:]?"
)
# Any few of the members show that a bloc stands among them.
MEMBER = re.compile(
    r"austria|belgium|denmark|france|germany|italy|netherlands|poland|portugal|spain|sweden"
    r"|at|be|dk|fr|de|it|nl|pl|pt|es|se|aut|bel|dnk|fra|deu|ita|nld|pol|prt|esp|swe|德国|法国|意大利|西班牙|荷兰"
)
BLOC = re.compile(
    r"eu|ea|eea\d*|efta|euro(?:zone|pe)|g-?7|g20|wld|oavg|欧盟.*|欧元区|世界|全球|africa|asia|oceania"
)
# The aggregates that the World Bank and Eurostat list among the countries.
GROUP_OF_COUNTRIES = re.compile(
    r"(?:arab)?world|(?:europeanunion|euroarea|oecd|(?:eu|ea)\d\d)(?![a-z]{8}).*"
    r"|(?:high|low|(?:lower|upper|low&)?middle)income|.*(?:demographicdividend|smallstates)"
    r"|(?:eastasia&pacific|europe&centralasia|latinamerica&|middleeast[&,]|southasia|sub-saharanafrica).*"
    r"|northamerica|africa(?:easternandsouthern|westernandcentral)|centraleuropeandthebaltics"
    r"|i(?:brd|da)(?:only|blend|total|&ibrdtotal)|(?:fragileandconflict|heavilyindebted|leastdeveloped).*"
)

NOTE = re.compile(
    r"[(（]?(?:notes?|sources?|units?|注\s*\d*|注释|备注|说明|资料来源|数据来源|来源|单\s*位)\s*[:：]|```",
    re.IGNORECASE,
)
SEQUEL = re.compile(r"续\s*表|續\s*表|[(（]续\d*[)）]|\bcontinued\b", re.IGNORECASE)
CAPTION = re.compile(r"(?!其中).*(?:：|:$)")


def words(name: str) -> str:
    """A column's name in lower case, cut into words, without a unit in brackets."""
    text = re.sub(r"[(\[].*?[)\]]", "", unicodedata.normalize("NFKC", "no" if name == "#" else name))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[\u4e00-\u9fff])(?=[A-Za-z])", " ", text)
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
