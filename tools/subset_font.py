"""Make the figures' Chinese font from Noto Sans CJK.

    python tools/subset_font.py NotoSansCJK-Regular.ttc Unihan_OtherMappings.txt

The font that is committed came from Noto Sans CJK 2.004 and Unicode 15.0, as in Debian 12's packages
fonts-noto-cjk and unicode-data.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

TARGET = Path(__file__).parents[1] / "src/nearmean/report/figures/font/NotoSansSC-Subset.otf"
ALPHABETS_AND_SIGNS = [*range(0x1100), *range(0x1E00, 0x2800), *range(0x3000, 0x3130), *range(0xFF00, 0xFFA0)]


def main(collection, mappings):
    fonts = TTCollection(collection, recalcTimestamp=False).fonts
    [font] = [font for font in fonts if font["name"].getDebugName(1) == "Noto Sans CJK SC"]
    # GBK holds GB 2312, and the characters of Big5 and of Japanese.
    gbk = [code for code in range(0x10000) if chr(code).encode("gbk", "ignore")]
    # The Table of General Standard Chinese Characters adds some that names of people and places need.
    lines = Path(mappings).read_text(encoding="utf-8").splitlines()
    standard = [int(line.split()[0][2:], 16) for line in lines if "\tkTGH\t" in line and line[0] == "U"]
    options = subset.Options(hinting=False, layout_features=["kern"], name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["vhea", "vmtx", "VORG"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=[*ALPHABETS_AND_SIGNS, *gbk, *standard])
    cutter.subset(font)
    font.save(TARGET)


if __name__ == "__main__":
    main(*sys.argv[1:])
