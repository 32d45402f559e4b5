#!/usr/bin/env python3
"""Makes the bundled font from Inter. Needs Debian's fonts-inter and python3-fonttools.

JavaFX cannot switch OpenType features on, so the fixed-width digits are made the default ones. The copy has a name
of its own, so that an installed Inter never stands in for it.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SOURCE = Path("/usr/share/fonts/opentype/inter")
TARGET = Path(__file__).parents[2] / "src/main/resources/dev/kvetch/ui/theme"
FAMILY = "Kvetch Sans"
RANGES = [(0x20, 0x24F), (0x370, 0x4FF), (0x2010, 0x203A), (0x20AC, 0x20AC), (0x2190, 0x2193), (0x2212, 0x2265), (0x25A0, 0x25CF)]


def tabular(font):
    table = font["GSUB"].table
    lookups = {i for r in table.FeatureList.FeatureRecord if r.FeatureTag == "tnum" for i in r.Feature.LookupListIndex}
    parts = (part for i in lookups for part in table.LookupList.Lookup[i].SubTable)
    return {old: new for part in parts for old, new in getattr(part, "ExtSubTable", part).mapping.items()}


for source, style in (("Regular", "Regular"), ("SemiBold", "Bold")):
    font = TTFont(SOURCE / f"Inter-{source}.otf")
    wide = tabular(font)
    for table in font["cmap"].tables:
        table.cmap.update({code: wide.get(table.cmap[code], table.cmap[code]) for code in range(0x30, 0x3A) if code in table.cmap})
    subsetter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=[0, 1, 2, 4, 6, 13, 14]))
    subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    names = {1: FAMILY, 2: style, 4: f"{FAMILY} {style}", 6: f"KvetchSans-{style}"}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    font["CFF "].cff.fontNames = [names[6]]
    if style == "Bold":
        font["OS/2"].fsSelection = font["OS/2"].fsSelection & ~0x40 | 0x20
        font["head"].macStyle |= 1
    font.save(TARGET / f"{names[6]}.otf")
