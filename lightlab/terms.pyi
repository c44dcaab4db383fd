"""The lighting terms. csrc/shading/term_table.h is the list that this follows."""

import numpy as np

lambert: np.ufunc
"""lambert(n_dot_l): max(N·L, 0)."""
half_lambert: np.ufunc
"""half_lambert(n_dot_l): saturate(N·L / 2 + 1/2), not squared."""
phong: np.ufunc
"""phong(r_dot_v, gloss): saturate(R·V) ** gloss."""
blinn_phong: np.ufunc
"""blinn_phong(n_dot_h, gloss): saturate(N·H) ** gloss."""
rim: np.ufunc
"""rim(n_dot_v, power): saturate(1 - N·V) ** power."""
fresnel_schlick: np.ufunc
"""fresnel_schlick(cosine, f0): f0 + (1 - f0) * (1 - cosine) ** 5."""
ggx_distribution: np.ufunc
"""ggx_distribution(n_dot_h, alpha): the GGX density of normals, with 1/π."""
ggx_distribution_cross: np.ufunc
"""ggx_distribution_cross(n_cross_h_squared, n_dot_h, alpha): the same, accurate in float32 for
sharp highlights.
"""
ggx_visibility: np.ufunc
"""ggx_visibility(n_dot_l, n_dot_v, alpha): height-correlated Smith masking over 4·N·L·N·V."""
wrapped: np.ufunc
"""wrapped(n_dot_l, wrap): saturate((N·L + wrap) / (1 + wrap))."""
minnaert: np.ufunc
"""minnaert(n_dot_l, n_dot_v, k): (N·L·N·V) ** (k - 1), which is π·f."""
oren_nayar: np.ufunc
"""oren_nayar(n_dot_l, n_dot_v, l_dot_v, sigma): the qualitative model's π·f; sigma is in
radians.
"""
azimuth_cosine: np.ufunc
"""azimuth_cosine(n_dot_l, n_dot_v, l_dot_v): the cosine of the angle from L to V around the
normal.
"""
oren_nayar_single: np.ufunc
"""oren_nayar_single(n_dot_l, n_dot_v, l_dot_v, sigma): π·f of the full model's first bounce."""
oren_nayar_double: np.ufunc
"""oren_nayar_double(n_dot_l, n_dot_v, l_dot_v, sigma): π·f of its second bounce, which the
albedo squared multiplies.
"""
fujii: np.ufunc
"""fujii(n_dot_l, n_dot_v, l_dot_v, roughness): π·f of EON's first lobe."""
fujii_albedo: np.ufunc
"""fujii_albedo(cosine, roughness): the directional albedo of that lobe."""
burley: np.ufunc
"""burley(n_dot_l, n_dot_v, v_dot_h, roughness): π·f of the Disney diffuse."""
burley_subsurface: np.ufunc
"""burley_subsurface(n_dot_l, n_dot_v, v_dot_h, roughness): π·f of the Disney model's subsurface
look.
"""
phong_normalization: np.ufunc
"""phong_normalization(gloss): what makes Phong's lobe a BRDF of albedo 1 head-on."""
blinn_phong_normalization: np.ufunc
"""blinn_phong_normalization(gloss): what makes Blinn's lobe a BRDF of albedo 1 head-on."""
fresnel_dielectric: np.ufunc
"""fresnel_dielectric(cosine, ior): the exact reflectance of a dielectric."""
fresnel_conductor: np.ufunc
"""fresnel_conductor(cosine, eta, k): the exact reflectance of a conductor of index eta + ik."""
beckmann_distribution_cross: np.ufunc
"""beckmann_distribution_cross(n_cross_h_squared, n_dot_h, alpha): Beckmann's density of
normals, accurate in float32 for sharp highlights.
"""
beckmann_distribution: np.ufunc
"""beckmann_distribution(n_dot_h, alpha): Beckmann's density of normals, with 1/π."""
blinn_distribution_cross: np.ufunc
"""blinn_distribution_cross(n_cross_h_squared, n_dot_h, alpha): Blinn's density of normals,
accurate in float32 for sharp highlights.
"""
blinn_distribution: np.ufunc
"""blinn_distribution(n_dot_h, alpha): Blinn's density of normals, with 1/π and the exponent 2 /
alpha² - 2.
"""
berry_distribution_cross: np.ufunc
"""berry_distribution_cross(n_cross_h_squared, n_dot_h, alpha): Berry's density of normals
(GTR1), with 1/π.
"""
ggx_area: np.ufunc
"""ggx_area(cosine, alpha): the cosine over Smith's G1 for GGX."""
ggx_visibility_separable: np.ufunc
"""ggx_visibility_separable(n_dot_l, n_dot_v, alpha): separable Smith masking for GGX, over
4·N·L·N·V.
"""
beckmann_area: np.ufunc
"""beckmann_area(cosine, alpha): the cosine over Smith's G1 for Beckmann."""
beckmann_visibility: np.ufunc
"""beckmann_visibility(n_dot_l, n_dot_v, alpha): height-correlated Smith masking for Beckmann,
over 4·N·L·N·V.
"""
beckmann_visibility_separable: np.ufunc
"""beckmann_visibility_separable(n_dot_l, n_dot_v, alpha): separable Smith masking for Beckmann,
over 4·N·L·N·V.
"""
kelemen_visibility: np.ufunc
"""kelemen_visibility(v_dot_h): 1 / (4·(V·H)²)."""
v_cavity_visibility: np.ufunc
"""v_cavity_visibility(n_dot_l, n_dot_v, n_dot_h, v_dot_h): Torrance and Sparrow's masking over
4·N·L·N·V.
"""
ggx_anisotropic_distribution: np.ufunc
"""ggx_anisotropic_distribution(t_dot_h, b_dot_h, n_dot_h, alpha_t, alpha_b): the anisotropic
GGX density of normals, with 1/π.
"""
projected_alpha: np.ufunc
"""projected_alpha(t_dot_w, b_dot_w, alpha_t, alpha_b): the alpha that masking sees from the
direction W.
"""
ggx_anisotropic_visibility: np.ufunc
"""ggx_anisotropic_visibility(n_dot_l, n_dot_v, alpha_l, alpha_v): height-correlated Smith
masking over 4·N·L·N·V, from projected alphas.
"""
ward: np.ufunc
"""ward(t_dot_h, b_dot_h, n_dot_h, n_dot_l, n_dot_v, alpha_t, alpha_b): f of Ward's lobe."""
charlie_distribution: np.ufunc
"""charlie_distribution(n_dot_h, alpha): the sheen's density of normals, with 1/π."""
charlie_lambda: np.ufunc
"""charlie_lambda(cosine, alpha): Smith's Λ for the sheen."""
charlie_visibility: np.ufunc
"""charlie_visibility(n_dot_l, n_dot_v, alpha): the sheen's masking over 4·N·L·N·V."""
charlie_albedo: np.ufunc
"""charlie_albedo(cosine, alpha): a fit to the sheen's directional albedo."""
ggx_albedo: np.ufunc
"""ggx_albedo(cosine, alpha): a fit to the directional albedo of height-correlated GGX with F =
1.
"""
ggx_mean_albedo: np.ufunc
"""ggx_mean_albedo(alpha): the cosine-weighted mean of ggx_albedo."""
ggx_schlick_weight: np.ufunc
"""ggx_schlick_weight(cosine, alpha): a fit to the mean of (1 - V·H) ** 5 over the GGX lobe."""
ggx_mean_schlick_weight: np.ufunc
"""ggx_mean_schlick_weight(alpha): the mean of ggx_schlick_weight over all directions."""
banded: np.ufunc
"""banded(x, bands, width): a staircase of that many levels from 0 to 1, with edges spread over
width.
"""
