"""The demo's drawn network: an artery and a vein that cross, with one gap to mend."""

from midrib.demo.drawing import draw, limb
from midrib.skeleton.arrays import Mask


def demo_vessels() -> Mask:
    artery = [
        limb(4, 40, 1.3, 25, 36, 1.2, 48, 46, 1.05, 72, 62, 0.85, 95, 68, 0.55),
        limb(22, 36, 0.9, 34, 22, 0.8, 54, 14, 0.65, 80, 7, 0.45),
        limb(44, 17, 0.6, 50, 28, 0.55, 66, 36, 0.5, 92, 42, 0.4),
        limb(40, 41.5, 0.8, 42, 60, 0.7, 52, 78, 0.6, 56, 95, 0.45),
        limb(72, 62, 0.6, 78, 74, 0.55, 82, 82, 0.5),
        limb(84, 85, 0.5, 87, 90, 0.45, 92, 95, 0.4),
    ]
    vein = [
        limb(4, 58, 1.7, 26, 60, 1.55, 50, 53, 1.35, 70, 34, 1.0, 92, 16, 0.6),
        limb(18, 60, 1.1, 26, 74, 1.0, 46, 82, 0.8, 72, 92, 0.5),
        limb(26, 74, 0.7, 20, 84, 0.6, 10, 93, 0.45),
        limb(74, 30, 0.7, 71, 20, 0.6, 62, 3, 0.45),
        limb(61, 44.5, 0.8, 76, 49, 0.7, 96, 54, 0.45),
    ]
    return draw([*artery, *vein])
