/* X(name, number of arguments, docstring) for each term of terms.h. Include it with X defined. */
// clang-format off
X(lambert, 1, "lambert(n_dot_l): max(N·L, 0).")
X(half_lambert, 1, "half_lambert(n_dot_l): saturate(N·L / 2 + 1/2), not squared.")
X(phong, 2, "phong(r_dot_v, gloss): saturate(R·V) ** gloss.")
X(blinn_phong, 2, "blinn_phong(n_dot_h, gloss): saturate(N·H) ** gloss.")
X(rim, 2, "rim(n_dot_v, power): saturate(1 - N·V) ** power.")
X(fresnel_schlick, 2, "fresnel_schlick(cosine, f0): f0 + (1 - f0) * (1 - cosine) ** 5.")
X(ggx_distribution, 2, "ggx_distribution(n_dot_h, alpha): the GGX density of normals, with 1/π.")
X(ggx_distribution_cross, 3, "ggx_distribution_cross(n_cross_h_squared, n_dot_h, alpha): the same, accurate in float32 for sharp highlights.")
X(ggx_visibility, 3, "ggx_visibility(n_dot_l, n_dot_v, alpha): height-correlated Smith masking over 4·N·L·N·V.")
// clang-format on
