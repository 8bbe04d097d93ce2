"""A scene as a complete ESP-IDF project."""

from jetpy.port import project_config
from jetpy.port.board import FIRMWARE, Board
from jetpy.port.project_config import Options, Placement

TEMPLATE = FIRMWARE / "project"
ENGINE_FOLDER = "components/jet_engine/"


def layer_files(board: Board, options: Options, placement: Placement) -> dict[str, bytes]:
    """All of a project but its engine and pack."""
    generated = {
        f"{ENGINE_FOLDER}CMakeLists.txt": project_config.engine_component(placement),
        "main/jet_config.h": project_config.config_header(board, options, placement),
        "partitions.csv": project_config.partition_table(board),
        "sdkconfig.defaults": project_config.sdkconfig_defaults(board, placement.uses_psram),
    }
    written = (path for path in sorted(TEMPLATE.rglob("*")) if path.is_file())
    files = {path.relative_to(TEMPLATE).as_posix(): path.read_bytes() for path in written}
    return files | {name: text.encode() for name, text in generated.items()}
