"""Exported HLSL passes glslang, against declarations of Unity's names in export_headers/."""

import re
import subprocess
from pathlib import Path

import pytest
from export_cases import CATALOGUE, MATERIALS, rude_model

import lightlab as ll

HEADERS = Path(__file__).parent / "export_headers"
CASES = CATALOGUE | MATERIALS | {"rude": rude_model()}
# Between them, these reach every line that a keyword guards.
KEYWORDS = {
    "builtin": {
        "Forward": ["VERTEXLIGHT_ON"],
        "ForwardAdd": ["POINT", "SPOT", "POINT_COOKIE", "DIRECTIONAL_COOKIE"],
    },
    "urp": {
        "Forward": ["_FORWARD_PLUS", "_ADDITIONAL_LIGHTS", "_CLUSTER_LIGHT_LOOP"],
        "ShadowCaster": ["_CASTING_PUNCTUAL_LIGHT_SHADOW", "NONE"],
        "DepthNormals": ["_GBUFFER_NORMALS_OCT", "NONE"],
    },
}


@pytest.fixture
def complaints(need_tool, tmp_path):
    """What the compiler says against each stage of each pass: nothing, if all is well."""
    glslang = need_tool("glslangValidator")

    def check(text, pipeline, every_keyword=False):
        text = re.sub(r"Packages/.*/", "", text)
        (shared,) = re.findall(r"(?s)(?:CG|HLSL)INCLUDE(.*?)END(?:CG|HLSL)", text)
        passes = re.findall(r'(?s)Name "([A-Za-z]+).*?(?:CG|HLSL)PROGRAM(.*?)END(?:CG|HLSL)', text)
        assert passes
        found = ""
        for name, code in passes:
            (tmp_path / "pass.hlsl").write_text(re.sub("#pragma.*", "", shared + code), "utf-8")
            for keyword in KEYWORDS[pipeline].get(name, ["NONE"])[: None if every_keyword else 1]:
                for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", code):
                    command = [glslang, "-D", "-V", "-Od", "--auto-map-bindings", f"-I{HEADERS}"]
                    command += ["--hlsl-dx9-compatible"] * (pipeline == "builtin")
                    command += ["-S", stage, "-e", entry, f"-D{keyword}", "pass.hlsl"]
                    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
                    if result.returncode or "WARNING" in result.stdout:
                        found += f"{name}, {keyword}: {result.stdout}"
        return found

    return check


def exported(name, folder, pipeline):
    path = ll.unity.export(CASES[name], folder / "Case.shader", pipeline=pipeline)
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("pipeline", KEYWORDS)
def test_a_textured_material_compiles(pipeline, complaints, tmp_path):
    assert complaints(exported("textures", tmp_path, pipeline), pipeline) == ""


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", KEYWORDS)
def test_the_compiler_finds_a_fault(pipeline, complaints, tmp_path):
    text = exported("textures", tmp_path, pipeline)
    assert "missing" in complaints(text.replace("light.color =", "light.missing ="), pipeline)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*URP shades further lights")
@pytest.mark.parametrize("pipeline", KEYWORDS)
@pytest.mark.parametrize("name", CASES)
def test_every_case_compiles(name, pipeline, complaints, tmp_path):
    every_keyword = name in ("two_tone", "textures")
    assert complaints(exported(name, tmp_path, pipeline), pipeline, every_keyword) == ""
