"""glTF's metal-rough materials, with their samplers and texture transforms."""

import math
from typing import Any

import numpy as np

from lightlab import models
from lightlab.files import materials
from lightlab.files.gltf_data import Document, Json, embedded
from lightlab.files.materials import Input
from lightlab.scene.material import Material
from lightlab.shading.texture import Texture

# OpenGL's numbers.
_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729
# Between glTF's uvs and ours, either way.
_FLIP = np.array([[1, 0, 0], [0, -1, 1], [0, 0, 1]])


def convert(document: Document, material: Json) -> Material:
    """The lightlab material for one of the file's."""
    extensions, surface = material.get("extensions", {}), _surface(material)

    def given(factor: Any, reference: Json | None) -> Input:
        if reference is None:
            return Input(factor)
        if _uv_set(reference) != uv_set(material):
            document.source.warn("textures on a second set of uvs are left out")
            return Input(factor)
        return Input(factor, _texture(document, reference["index"]), _placement(reference))

    *tint, opacity = surface.get("baseColorFactor", (1, 1, 1, 1))
    base = given(tuple(tint), surface.get("baseColorTexture"))
    packed = surface.get("metallicRoughnessTexture")
    model = models.ggx(
        roughness=given(surface.get("roughnessFactor", 1), packed).fraction("g"),
        metallic=given(surface.get("metallicFactor", 1), packed).fraction("b"),
    )
    strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    glow = tuple(strength * part for part in material.get("emissiveFactor", (0, 0, 0)))
    emission = given(glow, material.get("emissiveTexture"))
    if "emissiveTexture" in material and emission.texture is None:
        emission = Input(0)  # Without its mask, the whole surface would glow.
    bumps, mode = material.get("normalTexture"), material.get("alphaMode")
    return materials.assemble(
        materials.unlit if "KHR_materials_unlit" in extensions else model,
        albedo=base,
        emission=emission,
        normal=given((bumps or {}).get("scale", 1), bumps),
        alpha=base._replace(factor=opacity),
        alpha_channel="a",
        cutoff=material.get("alphaCutoff", 0.5) if mode == "MASK" else None,
        blends=mode == "BLEND",
        two_sided=material.get("doubleSided", False),
    )


def _surface(material: Json) -> Json:
    """The metal-rough part. The older specular-glossiness kind keeps its diffuse colour."""
    older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")
    if older is None or material.get("pbrMetallicRoughness"):
        return material.get("pbrMetallicRoughness", {})
    gloss = older.get("glossinessFactor", 1) * (0.5 if "specularGlossinessTexture" in older else 1)
    return {
        "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
        "baseColorTexture": older.get("diffuseTexture"),
        "metallicFactor": 0,
        "roughnessFactor": 1 - gloss,
    }


def uv_set(material: Json) -> int:
    """Which uvs a mesh with this material keeps: those of its most visible texture."""
    surface = _surface(material)
    references = (
        surface.get("baseColorTexture"),
        material.get("normalTexture"),
        surface.get("metallicRoughnessTexture"),
        material.get("emissiveTexture"),
    )
    return next((_uv_set(reference) for reference in references if reference), 0)


def _transform(reference: Json) -> Json:
    return reference.get("extensions", {}).get("KHR_texture_transform", {})


def _uv_set(reference: Json) -> int:
    return (reference | _transform(reference)).get("texCoord", 0)


def _placement(reference: Json) -> Any:
    transform = _transform(reference)
    (du, dv), (su, sv) = transform.get("offset", (0, 0)), transform.get("scale", (1, 1))
    cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
    matrix = [[cos * su, sin * sv, du], [-sin * su, cos * sv, dv], [0, 0, 1]]
    return (_FLIP @ matrix @ _FLIP)[:2]


def _texture(document: Document, index: int) -> Texture | None:
    described, source = document.item("textures", index), document.source
    number = described.get("extensions", {}).get("EXT_texture_webp", described).get("source")
    if number is None:
        source.warn(f"textures[{index}] has no image in a supported format, and is left out")
        return None
    image = document.item("images", number)
    name, uri = image.get("name", f"images[{number}]"), image.get("uri")
    if uri is None:
        texture = source.texture(number, name, lambda: bytes(document.view(image["bufferView"])))
    elif uri.startswith("data:"):
        texture = source.texture(number, name, lambda: embedded(uri))
    else:
        texture = source.texture_file(uri)
    if texture is None or "sampler" not in described:
        return texture
    sampler = document.item("samplers", described["sampler"])
    smooth = "bilinear" if sampler.get("minFilter") in (_NEAREST, _LINEAR) else "trilinear"
    return texture.replace(
        wrap=tuple(_WRAPS[sampler.get(axis, 10497)] for axis in ("wrapS", "wrapT")),
        filter="nearest" if sampler.get("magFilter") == _NEAREST else smooth,
    )
