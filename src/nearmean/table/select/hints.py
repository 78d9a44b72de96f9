"""The words of headers and row labels, as data. A word is one sign among others, and never decides alone."""

import re
import unicodedata
from functools import lru_cache

# For each sign, its words: patterns with spaces between them, and _ for a space within one. A header is
# matched by its last words, which say what it is: a `sales date` is a date. `^` ties a word to the start.
_HEADER_WORDS = {
    "id word": r"""id ^id_.* uid uuid pid zip zipcode postcode (?:zip|postal|post|area)_code fips isbn ssn
        stkcd ^code ^kod ^c[oó]digo ^unnamed(?:_0)+ ^index_level_\d ^rownames ^obs ^行政区划
        (?:row|user|cust|customer|client|emp|order|item|product|student|patient|subject|case|object|geo|hh)id
        (?:study|location|person|school|store|sample|player|team)id 번호 코드 番号 コード ^код ^номер
        (?:member|cust|customer|client|card|account|invoice|order|roll|employee|patient|ticket)_?(?:no|nr|key)
        ^(?:s|sl|sr|seq|serial|row)_?(?:no|number|num) 编号 序号 代码 编码 学号 工号 考号 卡号 账号 帐号 单号
        证号 货号 座号 号码 邮编 編號 序號 代碼""",
    "code word": r"""code kod c[oó]digo ^(?:code|kod|cod|c[oó]digo)_.* no nr key idx
        lp (?:\w+)?cd\d* ^s_?n ^index 号""",
    "case word": r"""^(?:customer|client|user|member|subject|patient|participant|person|sample|record)
        ^(?:num(?:ber)?|respondent|entry|serial|seq|case|用户|客户|会员|样品|样本|记录|被试|受访者)
        (?:client|cust|customer|account|acct|employee|subject|sample|case|record)_?(?:num|number)""",
    "amount word": r"""^(?:no|number)_of_.* age count amount total sum price cost income salary sales score
        rating mark dose value population 数 量 额 率 值 价 分 年龄 人口 收入 面积""",
    "axis word": r"^[xyz]\d?",
    "rank word": r"rank(?:ing)? ^rank(?:ing)?_.* rk ^(?:pos|position|place|platz|rang) 排名 名次 位次 排行",
    "date word": r"date ^date_.* datetime timestamp 日期 时间戳 年月",
    "year word": r"year yr decade season jahr rok año ano anno année tahun yıl год 연도 ^年 年份 年度 年代",
    "month word": r"^(?:month|quarter|月|月份|季度)",
    "day word": r"^(?:day|weekday|day_?of_?week|week|hour|日|星期)",
    "time word": r"^(?:(?:time|ref)_)?period ^time ^时间",
    "category word": r"""class label target type group cluster category segment gender sex region channel
        species variety outcome status race ethnicity occupation profession industry sector department major
        marital marriage religion nationality country state province district zone site treatment
        sexo g[eé]nero tipo grupo clase categor[ií]a regi[oó]n kategori kelas klasse geschlecht 성별
        ^(?:tsc|dis|clu\d+)_\d+ (?:是否|有无).* 类别 类型 分类 种类 性别 标签 组别 分组 班级 民族 品种
        职业 行业 专业 名称 婚姻(?:状况)? 地区 区域 省份 部门 户口 户籍 政治面貌""",
    "sum word": r"total ^total_.* sum (?:总分|合计|总计|总和).*",
    "weight word": r"weights? \w*(?:wt|wgt) (?:wt|weight)_?\w* 权重 权数",
    # What shows that a table is a survey's export, and what such an export records beside the answers.
    "export word": r"""(?:respon(?:se|dent)_?id|collector|ip_?addr|recorded_?date|submi[ts]).*
        last_?page (?:start|user)_?language.* completion_time (?:答卷|答题|来自_ip|提交时间).*""",
    "timer word": r"""(?:(?:first|last)_click|click_count|page_submit|\w*elapse).*
        ^time_?(?:\d+|sum|taken|spent) ^(?:interview|group|question|page)_?time(?![a-z]).*
        ^(?:total|answer(?:ing)?|completion|survey)_?time (?:答题|作答|填写|所用)时[长间].* ^[用耗]时.*""",
    "paradata word": r"""^(?:(?:location|geo|gps|ip)_)*(?:(?:lat|long?)(?:itude)?|lng)\b(?!_term).*
        ^(?:(?:survey|total|q)_)*(?:progress|duration|finished|seed|(?:last|max)_?page)\b(?!_of).*
        ^screen_?(?:w|h|width|height) (?:recaptcha|relevant_?id).* ^(?:[经纬]度|进度|时长)""",
}

# A row's label is matched whole, without its spaces or a remark in brackets.
_BLOCS = r"""(?:arab)?world wld 世界 全球 eu ea eea\d* efta euro(?:zone|pe) g-?7 g20 oavg 欧盟.* 欧元区
    (?:europeanunion|euroarea|oecd|(?:eu|ea)\d\d)(?![a-z]{8}).*
    (?:high|low|.*middle)income.* .*(?:countries|economies|smallstates|dividend)
    i(?:brd|da)(?:only|blend|total|&.*)
    (?:eastasia|europe|latinamerica|middleeast|centraleurope)(?:&|and|,).* africa(?:eastern|western).*
    (?:southasia|sub-saharanafrica|fragileand|heavilyindebted|leastdeveloped).*"""
_REGIONS = r"(?:东部|中部|西部|东北|华北|华东|华中|华南|中南|西南|西北)(?:地区)?"
_COUNTRIES = r"""austria australia belgium bra[sz]il canada china denmark france germany deutschland india
    indonesia ital(?:y|ia) japan m[eé]xico netherlands nigeria pakistan poland polska portugal russia spain
    españa sweden turkey unitedkingdom unitedstates usa? 中国(?:大陆)? 德国 法国 意大利 英国 美国 日本 韩国"""
_TOTAL = r""".{0,6}(?:合计|总计|小计|合計|總計|平均(?:值|数|分|水平)?|均值)(?:[a-z]*total)? 共计 总和 总数
        汇总 最[高低]分 最[大小]值 中位数 标准差 方差 全[国省市县区](?:[a-z]*total)?
    (?:grand|sub-?|national)total"""
_SUMMARY = rf"""{_BLOCS} {_REGIONS} sum mean overall all national 0{{2,}} (?:比上年|同比).*
        .{{0,20}}(?:average|avg|total|gesamt|ogółem|всего)s? (?:average|total).{{1,12}} summe razem итого"""
_STATISTIC = r"median s\.?d std st(?:d|andard)?\.?dev(?:iation)? variance count m(?:ax|in)(?:imum)?"
# Wholes that are often listed among their parts, and some of those parts.
_WHOLES = {
    rf"{_BLOCS} africa asia oceania (?:north|south)america": rf"{_COUNTRIES} at de fr it nl deu fra ita",
    rf"{_REGIONS} 中国(?:大陆)? china": r"(?:[河湖][南北]|[山广][东西])省? h[eu](?:bei|nan) jiangsu",
    r".*(?:省|自治区)": r".*[市州盟区县]",
}


def _pattern(listed: str, before: str = "", after: str = r"(?:[(\[:].*|\.)?") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(listed.split()).replace('_', ' ')}){after}")


_HEADERS = {sign: _pattern(listed, "(?<![a-z])", "$") for sign, listed in _HEADER_WORDS.items()}
_TAIL = re.compile(
    r"(?<!^no)(?<!^number)(?<!^duration) (?:of|on|per|to|by|in|for|at|from|with) .+|[是为]$| 0{4}$"
)
TOTAL, SUMMARY, STATISTIC, COUNTRY = map(_pattern, (_TOTAL, _SUMMARY, _STATISTIC, _COUNTRIES))
WHOLES = {_pattern(whole): _pattern(parts) for whole, parts in _WHOLES.items()}

CHINESE = re.compile("[\u4e00-\u9fff]")
LATIN_WORD = re.compile("[A-Za-z]{3}")
KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

# These match the result of `words`.
NAME = re.compile(
    r"\b(?:name|nazwa|nombre|nom|title|country|city|province|state|player|company)$"
    r"|^(?:地区|省份|省市|城市|国家)$|(?:名称|姓名|名字|简称)$"
)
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

NOTE = re.compile(
    r"[(（]?(?:notes?|sources?|units?|注\s*\d*|注释|备注|说明|资料来源|数据来源|来源|单\s*位)\s*[:：]|```",
    re.IGNORECASE,
)
SEQUEL = re.compile(r"续\s*表|續\s*表|[(（]续\d*[)）]|\bcontinued\b", re.IGNORECASE)
UNITS_LINE = re.compile(
    r"(?:单\s*位|units?)\s*[:：]|^[(（]?[万亿千百]*[元人吨][)）]?$|^\(?in \w+s\b", re.IGNORECASE
)
CAPTION = re.compile(r"(?!其中).*(?:：|:$)")


def words(name: str) -> str:
    """A column's name in lower case, cut into words, without a unit in brackets."""
    text = re.sub(r"[(\[].*?[)\]]", "", unicodedata.normalize("NFKC", "no" if name == "#" else name))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[\u4e00-\u9fff])(?=[A-Za-z])", " ", text)
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def header_signs(name: str) -> frozenset[str]:
    """What follows a preposition is not what the column is: `minutes on phone` are minutes."""
    return _header_signs(re.sub(r"\d", "0", name))  # the columns of a wide table differ only in their digits


@lru_cache(maxsize=1 << 12)
def _header_signs(name: str) -> frozenset[str]:
    head = _TAIL.sub("", words(name))
    return frozenset(sign for sign, pattern in _HEADERS.items() if pattern.search(head))
