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
    r"index|customer|client|user|member|subject|patient|participant|sample|用户|客户|会员|样品|样本"
)
"""What a row is one of."""
AXIS = re.compile(r"[xyz]\d?")
YEAR = re.compile(r"^(?:(?:fiscal|survey) )?(?:year|yr|time|jahr|rok|año|année|年|年份|年度|时间|统计年度)$")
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
