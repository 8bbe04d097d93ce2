"""A scene as a complete ESP-IDF project."""

from jetpy.port import project_config
from jetpy.port.board import FIRMWARE, Board
from jetpy.port.project_config import Options

TEMPLATE = FIRMWARE / "project"
ENGINE_FOLDER = "components/jet_engine/"


def layer_files(board: Board, options: Options, pack_in_psram: bool, uses_psram: bool) -> dict[str, bytes]:
    """All of a project but its engine and pack."""
    generated = {
        "main/jet_config.h": project_config.config_header(board, options, pack_in_psram, uses_psram),
        "partitions.csv": project_config.partition_table(board),
        "sdkconfig.defaults": project_config.sdkconfig_defaults(board, uses_psram),
    }
    written = (path for path in sorted(TEMPLATE.rglob("*")) if path.is_file())
    files = {path.relative_to(TEMPLATE).as_posix(): path.read_bytes() for path in written}
    return files | {name: text.encode() for name, text in generated.items()}
