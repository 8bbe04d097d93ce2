"""The film's pictures, painted in code."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

import jetpy

from .painting import (
    AMBER,
    BLUE,
    CYAN,
    MINT,
    PINK,
    RED,
    VIOLET,
    WHITE,
    Color,
    Picture,
    blurred,
    direct,
    gradient,
    lettering,
    light,
    neon,
    noise,
    resized,
    stamp,
    static,
)
from .quads import Patch

ASPHALT = (16, 12, 33)
WARM, COOL = (255, 196, 120), (130, 205, 255)
# Facades are (wall, lamps, accent); shops, in pairs, (name, neon, lamps); and signs (word, letters, border).
FACADES = (
    ((30, 22, 52), WARM, PINK),
    ((16, 28, 54), COOL, CYAN),
    ((38, 22, 44), AMBER, AMBER),
    ((22, 20, 56), COOL, VIOLET),
)
SHOPS = (
    (("NOODLES", PINK, WARM), ("RADIO", CYAN, BLUE)),
    (("ARCADE", CYAN, VIOLET), ("TEA", MINT, WARM)),
    (("DINER", AMBER, AMBER), ("RECORDS", VIOLET, PINK)),
    (("REPAIRS", RED, CYAN), ("CINEMA", PINK, AMBER)),
)
SIGNS = (
    ("HOTEL", PINK, CYAN),
    ("RAMEN", AMBER, RED),
    ("SYNTH", CYAN, VIOLET),
    ("JAZZ", VIOLET, PINK),
    ("OPEN", MINT, CYAN),
    ("BAR", RED, AMBER),
)
GLOWS = (PINK, CYAN, AMBER, VIOLET, RED, BLUE, MINT, WHITE)


def facade(wall: Color, lamp: Color, accent: Color, seed: int) -> Picture:
    """Eight floors of eight windows, lit from the street below."""
    random = np.random.default_rng(seed)
    picture = gradient(128, 192, {0: np.multiply(wall, 0.45), 0.7: wall, 1: np.add(wall, np.multiply(accent, 0.3))})
    picture[22::24] *= 1.5
    picture[23::24] *= 0.5
    picture[:, :2] *= 1.6
    lights = np.zeros_like(picture)
    for top in range(5, 192, 24):
        for left in range(4, 128, 16):
            pane = np.s_[top : top + 13, left : left + (14 if seed % 2 else 9)]
            picture[pane] *= 0.45
            if random.random() < 0.36:
                color = np.multiply(lamp if random.random() < 0.75 else accent, random.uniform(0.3, 0.85))
                lights[pane] = np.linspace(1, 0.6, 13)[:, None, None] * color
                lights[pane][: random.integers(9) : 2] *= 0.55
                lights[pane][:, 4::5] *= 0.4
    return picture + lights + 0.5 * blurred(lights, 3)


def shop(name: str, tube: Color, lamp: Color, seed: int) -> Picture:
    """A neon name over lit windows, with shelves and customers against the light."""
    random = np.random.default_rng(seed)
    picture = gradient(160, 96, {0: (10, 8, 22), 1: (22, 16, 38)})
    room = gradient(
        144, 48, {0: np.multiply(lamp, 0.8) + 30, 0.35: np.multiply(lamp, 0.62), 1: np.multiply(lamp, 0.25)}
    )
    shade = Image.new("L", (144, 48), 255)
    draw = ImageDraw.Draw(shade)
    for y in (16, 27):
        draw.line((0, y, 104, y), 110)
        for x in range(2, 100, 5):
            draw.rectangle((x, y - int(random.integers(7)), x + 2, y), int(random.integers(110, 230)))
    draw.rectangle((0, 38, 106, 48), 90)
    for x in random.integers(8, 100, 3).tolist():
        draw.ellipse((x - 3, 17, x + 3, 24), 30)
        draw.rounded_rectangle((x - 5, 25, x + 5, 54), 4, 30)
    for left, right in ((34, 35), (70, 71), (106, 113), (128, 128)):
        draw.rectangle((left, 0, right, 48), 25)
    picture[42:90, 8:152] = room * np.asarray(shade)[..., None] / 255
    tubes = np.zeros((96, 160))
    stamp(tubes, lettering(name, 26), 80, 18)
    tubes[35:37, 6:154] = 200
    return picture + neon(tubes, tube, 4)


def sign(word: str, letters: Color, border: Color) -> Picture:
    """A word down a blade, in a ring of neon."""
    height = 32 * len(word) + 32
    ring, tubes = Image.new("L", (112, 2 * height)), np.zeros((height, 56))
    ImageDraw.Draw(ring).rounded_rectangle((8, 8, 103, 2 * height - 9), 18, outline=210, width=4)
    for row, letter in enumerate(word):
        stamp(tubes, lettering(letter, 34), 28, 32 + 32 * row)
    return neon(tubes, letters) + neon(np.asarray(ring.reduce(2)), border, 2) + (10, 6, 20)


def puddle(picture: Picture, seed: int) -> Picture:
    """A shopfront as wet asphalt shows it: smeared downwards, broken by ripples and fading with depth."""
    smeared = blurred(resized(picture, 96, 96), (0.7, 7)) * (0.6 + 0.7 * noise(96, 96, 24, 48, seed))
    return smeared * gradient(96, 96, {0: (0, 0, 0), 0.3: (1.1,) * 3, 1: (0.65,) * 3}) + ASPHALT


def glows() -> Picture:
    """A round glow of each colour, above its streak on a wet road."""
    axis = np.linspace(-1, 1, 48)
    falloff = np.clip(1 - np.hypot(axis, axis[:, None]), 0, 1)[..., None]
    ripples = 0.4 + 0.5 * noise(48, 48, 3, 30, 1)
    streak = ((1 - axis**2) ** 1.5 * np.interp(axis, (-1, -0.8, 1), (0, 1, 0))[:, None])[..., None] * ripples
    return np.hstack([np.vstack([falloff**1.6 * color + falloff**6 * 200, streak * color]) for color in GLOWS])


def mist() -> Picture:
    """The glow of the city at the end of a street."""
    axis = np.linspace(-1, 1, 96)
    return np.clip(1 - np.hypot(axis, axis[:, None]), 0, 1)[..., None] ** 1.3 * (110, 50, 96)


def rim() -> Picture:
    """Five split spokes in a ring of light."""
    axis = np.linspace(-1, 1, 64)
    radius, angle = np.hypot(axis, axis[:, None])[..., None], np.arctan2(axis, axis[:, None])[..., None]
    spokes = np.clip(2.2 - 26 * np.abs(np.abs(np.sin(2.5 * angle)) - 0.3 * radius) * radius, 0, 1) * (radius < 0.85)
    return spokes * (140, 145, 180) + np.clip(1.5 - 14 * np.abs(radius - 0.88), 0, 1) * (90, 220, 255)


def glow_patch(color: Color, streak: bool = False) -> Patch:
    left = GLOWS.index(color) / len(GLOWS)
    return left + 0.001, 0.5 * streak + 0.004, left + 1 / len(GLOWS) - 0.001, 0.5 * streak + 0.496


def panorama() -> Picture:
    """What the paintwork reflects: a bright sky, a band of neon and a dark road."""
    sky = {0: (150, 175, 225), 0.2: (205, 220, 250), 0.33: (140, 150, 220), 0.45: (80, 70, 160), 0.5: (245, 215, 255)}
    picture = gradient(256, 128, sky | {0.53: (52, 44, 104), 0.66: (125, 125, 195), 1: (60, 56, 116)})
    lights = np.zeros_like(picture)
    for index, color in enumerate((PINK, CYAN, AMBER, CYAN, PINK, VIOLET, CYAN, PINK)):
        lights[38 + index % 3 * 5 : 64, 32 * index + 8 : 32 * index + 24] = color
    return picture + 0.6 * blurred(lights, (3, 2))


def hologram() -> Picture:
    """A ringed planet in scan lines."""
    tubes = Image.new("L", (192, 192))
    draw = ImageDraw.Draw(tubes)
    draw.ellipse((44, 44, 148, 148), 50, 255, 6)
    draw.arc((72, 44, 120, 148), 0, 360, 130, 4)
    draw.arc((8, 74, 184, 118), -52, 232, 255, 7)
    picture = neon(np.asarray(tubes.rotate(18).reduce(3)), CYAN, 2) * 0.75
    picture[::2] *= 0.6
    return picture


def towers() -> Picture:
    """Four distant facades of two texels a window; the same in shade; all eight in haze; and swatches of the GLOWS."""
    random = np.random.default_rng(8)
    strips = []
    for index, (wall, lamp, accent) in enumerate(FACADES):
        strip = gradient(24, 128, {0: np.multiply(wall, 0.7), 0.75: wall, 1: np.add(wall, np.multiply(accent, 0.3))})
        lit = random.random((64, 12, 1)) < random.choice((0.08, 0.35, 0.85), (64, 1, 1), p=(0.45, 0.35, 0.2))
        colors = np.where(random.random((64, 1, 1)) < 0.8, lamp, accent)
        windows = lit * random.uniform(0.25, 0.95, (64, 12, 1)) * colors
        strip[::2, ::2] += windows
        strip[::2, 1::2] += windows * (0.8 if index % 2 else 0.25)
        strips.append(strip)
    near = np.hstack([*strips, *(strip * 0.5 for strip in strips)])
    far = 0.45 * near + gradient(192, 128, {0: (22, 12, 52), 0.45: (36, 18, 70), 0.8: (66, 30, 100), 1: (120, 50, 140)})
    swatches = np.repeat(np.array([*GLOWS, *[(30, 24, 62)] * 8], float), 8, axis=0)[:, None].repeat(8, axis=1)
    return np.hstack([near, far, swatches])


def suburbs() -> Picture:
    """Lights without number, fading towards the horizon."""
    random = np.random.default_rng(2)
    lit = random.random((96, 384, 1)) < 0.3 * noise(384, 96, 30, 14, 3) ** 2
    lamps = lit * np.array((AMBER, AMBER, WARM, PINK, COOL))[random.integers(5, size=(96, 384))]
    return gradient(384, 96, {0: (112, 46, 124), 1: (24, 16, 52)}) + lamps * gradient(
        384, 96, {0: (0.2,) * 3, 1: (0.9,) * 3}
    )


def moon() -> Picture:
    """A low moon behind wisps of cloud."""
    axis = np.linspace(-1, 1, 160)
    radius = np.hypot(axis, axis[:, None])[..., None]
    seas = 0.72 + 0.2 * noise(160, 160, 9, 9, 5) + 0.08 * noise(160, 160, 40, 40, 2)
    disc = np.clip((0.66 - radius) * 80, 0, 1)
    face = gradient(160, 160, {0.2: (240, 225, 190), 0.85: (215, 90, 70)}) * seas
    wisps = np.clip(4 * noise(160, 160, 3, 26, 4) - 2.2 + axis[:, None, None], 0, 1)
    return (disc * face + (1 - disc) * np.clip(1 - radius, 0, 1) ** 2 * (560, 240, 400)) * (1 - 0.6 * wisps)


def title() -> Picture:
    tubes = np.zeros((84, 280))
    stamp(tubes, lettering("ESP 88", 68, 6), 140, 42)
    hollow = np.clip(2.4 * (tubes - 0.98 * blurred(tubes, 2.2)), 0, 255) + 0.12 * tubes
    return np.hstack([neon(hollow, PINK, 5)[:, :168], neon(hollow, CYAN, 5)[:, 168:]])


def flare(color: Color) -> Picture:
    """The top left quarter of a lamp's streak across the lens."""
    across, down = np.linspace(0, 1, 64)[:, None], np.linspace(0, 1, 8)[:, None, None]
    return across**2 * down**6 * color * 0.7 + (across**6 * down) ** 2 * 110


class Art:
    """The materials that the sets share. The static images are indexed, or RGB565 of the same colours."""

    def __init__(self, indexed: bool) -> None:
        self.indexed = indexed
        fronts = [np.hstack([shop(*left, seed), shop(*right, seed + 4)]) for seed, (left, right) in enumerate(SHOPS)]
        self.facades = [self.material(facade(*colors, seed), mips=2) for seed, colors in enumerate(FACADES)]
        self.shops = [self.material(front, mips=3) for front in fronts]
        self.signs = [self.material(sign(*words), mips=2) for words in SIGNS]
        self.panorama, sliding = panorama(), jetpy.Track({0: (0, 0), 7: (1, 0)}, loop=7)
        self.paint = self.material(self.panorama, environment=True, perspective=False, uv_offset=sliding)
        self.glass = self.tinted_paint((46, 60, 92))
        self.hologram = self.material(hologram(), blend="add", perspective=False)
        self.puddles = [jetpy.Material(texture=direct(puddle(front, seed))) for seed, front in enumerate(fronts)]
        self.towers = jetpy.Material(texture=direct(towers()))
        self.suburbs = jetpy.Material(texture=direct(suburbs()))
        self.glow, self.mist, self.moon, self.rim = map(light, (glows(), mist(), moon(), rim()))

    def tinted_paint(self, color: Color) -> jetpy.Material:
        """Tinting the panorama once is cheaper than tinting every pixel."""
        return self.paint.copy(texture=direct(self.panorama[::2, ::2] * color / 255))

    def material(self, picture: Picture, mips: int = 0, **properties: Any) -> jetpy.Material:
        return jetpy.Material(texture=static(picture, self.indexed, mips), **properties)
