"""The hardware layer on real threads, against stand-ins for ESP-IDF and a model of the panel."""

import shutil
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from jetpy.port.board import FIRMWARE, Board, Buttons, Chip, Pins, Spi, load_board
from jetpy.port.board_panels import Panel
from jetpy.port.project import layer_files
from jetpy.port.project_config import Options, Placement
from jetpy.port.project_folder import update_folder
from tests.port import hardware_bench, panel_model
from tests.port.panel_model import Glass

JET = load_board()
JET_GLASS = Glass("ST7796", 320, 480, inverted=True, bgr=True)
SMALL = replace(JET, panel=Panel("st7789", 32, 48))
SMALL_GLASS = Glass("ST7789", 32, 48)
SCANOUTS = ("driver", "interrupt")


@pytest.fixture(autouse=True)
def tools(require):
    require("gcc")
    require("setarch")


def write_probe(project, board, options=None, psram=False):
    update_folder(project, layer_files(board, options or Options(), Placement(psram, psram)))
    engine = project / "components" / "jet_engine"
    shutil.copy(FIRMWARE / "engine" / "jet_engine.h", engine)
    (engine / "jet_pack.bin").write_bytes(bytes([42]) * 100)
    width, height = board.render_size
    sizes = {"WIDTH": width, "HEIGHT": height, "PACK_BYTES": 100, "FAST_BYTES": 16, "BULK_BYTES": 7 * psram}
    (engine / "jet_scene.h").write_text("".join(f"#define JET_{name} {size}\n" for name, size in sizes.items()))
    return hardware_bench.compile_engine(engine, [hardware_bench.STAND_IN / "probe_engine.c"])


def play(project, engine, glass, fields, buttons=(0,)):
    """The panel afterwards, and the rest of each printed line by its first word."""
    built = hardware_bench.build(project, engine)
    assert built.returncode == 0, built.stderr
    result = hardware_bench.run(project, fields, buttons)
    assert (result.returncode, result.stderr) == (0, "")
    printed = defaultdict(list)
    for line in result.stdout.splitlines():
        word, rest = line.split(" ", 1)
        printed[word].append(rest)
    return panel_model.Panel(glass).play((project / "wire").read_bytes()), printed


def probe_picture(board, field):
    width = board.render_size[0]
    y, x = np.mgrid[: board.panel.size[1], : board.panel.size[0]]
    latest = field - (field + y + 1) % 2
    return (y // 2 * (width // 2) + x // 2 + 1000 * latest).astype(np.uint16)


def upright(picture, board):
    return np.rot90(picture, board.panel.rotation)


@pytest.mark.parametrize("scanout", SCANOUTS)
def test_an_odd_panel_without_chip_select_or_reset_gets_exactly_its_pixels(tmp_path, scanout):
    panel = Panel("st7789", 135, 37, x_offset=52, y_offset=40, rotation=2, mirror=True, backlight_active="low")
    panel = replace(panel, commands=[[0xBB, 0x19]])
    board = Board("odd", Chip(4), panel, Pins(12, 11, dc=40, backlight=48), Spi(27, mode=3))
    glass = Glass("ST7789", 135, 37, 53, 40, cs=None, dc=40, reset=None, backlight=48, backlight_on=0)
    model, printed = play(tmp_path, write_probe(tmp_path, board, Options(scanout)), glass, fields=5)
    assert model.pictures[0] is None, "noise must not show"
    for field in range(1, 5):
        assert np.array_equal(upright(model.pictures[field][:, ::-1], board), probe_picture(board, field))
    assert model.registers[0xBB] == b"\x19"
    assert (printed["bus"], printed["hz"], printed["mode"]) == (["clock 12 mosi 11"], ["26666666"], ["3"])
    assert "psram" not in printed


def test_fields_are_paced_at_sixty_a_second_and_counted(tmp_path):
    model, printed = play(tmp_path, write_probe(tmp_path, SMALL, Options("interrupt"), psram=True), SMALL_GLASS, 122)
    assert np.abs(np.array(model.times) - model.times[0] - np.arange(122) * 1e6 / 60).max() <= 2
    assert "skip" not in printed and "press" not in printed
    assert len(printed["60.0"]) == 2 and printed["60.0"][0].endswith("100 triangles")
    assert (printed["counter0"], printed["counter3"]) == (["60", "60"], ["6000", "6000"])
    assert (printed["psram"], printed["pack"]) == (["100", "7"], ["42"])


def test_a_slow_link_shows_fewer_fields_but_keeps_time(tmp_path):
    board = replace(SMALL, spi=Spi(1.25), panel=Panel("st7789", 100, 48))
    model, printed = play(tmp_path, write_probe(tmp_path, board), Glass("ST7789", 100, 48), fields=20)
    elapsed = model.times[-1] - model.times[0]
    assert elapsed > 1.9 * 19e6 / 60
    assert 19e6 / 60 + sum(map(int, printed["skip"])) == pytest.approx(elapsed, abs=5)


def test_buttons_count_once_read_twice_running(tmp_path):
    board = replace(SMALL, buttons=Buttons(load=19, clock=20, data=4))
    _, printed = play(tmp_path, write_probe(tmp_path, board), SMALL_GLASS, 7, buttons=(1, 0, 1, 1, 0, 70, 198, 0))
    assert printed["press"] == ["0", "0", "0", "1", "1", "1", "70", "70"]


def test_a_self_check_ignores_the_clock_and_the_buttons(tmp_path):
    board = replace(SMALL, spi=Spi(1.25), panel=Panel("st7789", 100, 48), buttons=Buttons(19, 20, 4))
    engine = write_probe(tmp_path, board, Options(self_check=True))
    _, printed = play(tmp_path, engine, Glass("ST7789", 100, 48), 3, buttons=(1,))
    assert printed["field"] == [f"{field} hash {1000 * field:08x}" for field in range(4)]
    assert "skip" not in printed and "press" not in printed


def test_the_bench_notices_a_ring_that_is_refilled_too_early(tmp_path):
    engine = write_probe(tmp_path, SMALL)
    source = tmp_path / "main" / "link_driver.c"
    source.write_text(source.read_text().replace("rows[(row + 1) % RING_ROWS]", "rows[row % RING_ROWS]"))
    assert hardware_bench.build(tmp_path, engine).returncode == 0
    assert "ThreadSanitizer: data race" in hardware_bench.run(tmp_path, 4).stderr


def test_an_sdkconfig_left_from_another_board_stops_the_build(tmp_path):
    engine = write_probe(tmp_path, SMALL, psram=True)
    (tmp_path / "sdkconfig.defaults").write_text("CONFIG_ESPTOOLPY_FLASHSIZE_16MB=y\n")
    assert "sdkconfig was made for another board" in hardware_bench.build(tmp_path, engine).stderr
