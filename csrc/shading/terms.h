// The lighting terms. This one text is compiled for every tier and printed into exported shaders;
// dialect.h says what it may use, and term_table.h makes each term a ufunc and an opcode.

// Lambert 1760. No 1/pi.
TERM lambert(real n_dot_l) {
    return max(n_dot_l, 0.0f);
}

// Mitchell, McTaggart and Green 2006, before their squaring.
TERM half_lambert(real n_dot_l) {
    return saturate(n_dot_l * 0.5f + 0.5f);
}

// Phong 1975. Not normalised.
TERM phong(real r_dot_v, real gloss) {
    return pow(saturate(r_dot_v), gloss);
}

// Blinn 1977. Not normalised.
TERM blinn_phong(real n_dot_h, real gloss) {
    return pow(saturate(n_dot_h), gloss);
}

// 0 facing the eye, 1 at the silhouette.
TERM rim(real n_dot_v, real power) {
    return pow(saturate(1.0f - n_dot_v), power);
}

// Schlick 1994.
TERM fresnel_schlick(real cosine, real f0) {
    real x = saturate(1.0f - cosine);
    real x2 = x * x;
    return f0 + (1.0f - f0) * (x2 * x2 * x);
}

// Trowbridge and Reitz 1975; Walter et al. 2007. With 1/pi. Near a sharp peak, 1 - (N.H)^2 has no
// digits left in a float, so this form takes |N x H|^2. The floor keeps a mirror's peak finite.
TERM ggx_distribution_cross(real n_cross_h_squared, real n_dot_h, real alpha) {
    real a = max(alpha, real(1e-4));
    real c = a * n_dot_h;
    real k = a / max(n_cross_h_squared + c * c, real(1e-12));
    return select(n_dot_h <= 0.0f, 0.0f, k * k * (1.0f / PI));
}

// The same, from N.H alone.
TERM ggx_distribution(real n_dot_h, real alpha) {
    real c = saturate(n_dot_h);
    return ggx_distribution_cross((1.0f - c) * (1.0f + c), c, alpha);
}

// Heitz 2014: Smith's height-correlated masking, over 4 N.L N.V. The floor acts only where light
// and eye both graze the surface.
TERM ggx_visibility(real n_dot_l, real n_dot_v, real alpha) {
    real nl = max(n_dot_l, 0.0f);
    real nv = max(n_dot_v, 0.0f);
    real a2 = alpha * alpha;
    real masked = nl * sqrt(nv * nv * (1.0f - a2) + a2) + nv * sqrt(nl * nl * (1.0f - a2) + a2);
    return 0.5f / max(masked, real(1e-12));
}
