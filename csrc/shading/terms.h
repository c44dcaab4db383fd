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

// Green 2004, "Real-Time Approximations to Subsurface Scattering". Light reaches to N.L = -wrap.
TERM wrapped(real n_dot_l, real wrap) {
    return saturate((n_dot_l + wrap) / (1.0f + wrap));
}

// Minnaert 1941: pi f, without the cosine. Below k = 1 it has a pole at the horizon, hence the
// floor.
TERM minnaert(real n_dot_l, real n_dot_v, real k) {
    return pow(max(max(n_dot_l, 0.0f) * n_dot_v, real(1e-4)), k - 1.0f);
}

// Oren and Nayar 1994, the qualitative model: pi f. Sigma is in radians. L.V - N.L N.V is the
// product of both sines and the azimuth's cosine, so no angle is needed.
TERM oren_nayar(real n_dot_l, real n_dot_v, real l_dot_v, real sigma) {
    real s2 = sigma * sigma;
    real back = max(l_dot_v - n_dot_l * n_dot_v, 0.0f) / max(max(n_dot_l, n_dot_v), real(1e-6));
    return 1.0f - 0.5f * s2 / (s2 + real(0.33)) + real(0.45) * s2 / (s2 + real(0.09)) * back;
}

// The cosine of the angle from L to V around the normal; 0 where either lies along the normal.
TERM azimuth_cosine(real n_dot_l, real n_dot_v, real l_dot_v) {
    real sines = (1.0f - n_dot_l * n_dot_l) * (1.0f - n_dot_v * n_dot_v);
    real cosine = (l_dot_v - n_dot_l * n_dot_v) / sqrt(max(sines, real(1e-12)));
    return min(max(cosine, -1.0f), 1.0f);
}

// Oren and Nayar 1994, the full model's single bounce: pi f. The fit dips below 0 at the horizon.
TERM oren_nayar_single(real n_dot_l, real n_dot_v, real l_dot_v, real sigma) {
    real s2 = sigma * sigma;
    real turn = azimuth_cosine(n_dot_l, n_dot_v, l_dot_v);
    real cos_a = saturate(min(n_dot_l, n_dot_v));
    real cos_b = max(saturate(max(n_dot_l, n_dot_v)), real(1e-6));
    real sin_a = sqrt(1.0f - cos_a * cos_a);
    real sin_b = sqrt(1.0f - cos_b * cos_b);
    real b = acos(cos_b) * (2.0f / PI);
    real ab = acos(cos_a) * (2.0f / PI) * b;
    real c2 = real(0.45) * (sin_a - select(turn < 0.0f, b * b * b, 0.0f)) * turn * sin_b / cos_b;
    real c3 = 0.125f * ab * ab * (1.0f - abs(turn)) * (sin_a + sin_b) / (cos_a + cos_b);
    return max(1.0f - 0.5f * s2 / (s2 + real(0.33)) + s2 / (s2 + real(0.09)) * (c2 + c3), 0.0f);
}

// The same model's second bounce: pi f, over the albedo squared.
TERM oren_nayar_double(real n_dot_l, real n_dot_v, real l_dot_v, real sigma) {
    real s2 = sigma * sigma;
    real b = acos(saturate(max(n_dot_l, n_dot_v))) * (2.0f / PI);
    real turn = azimuth_cosine(n_dot_l, n_dot_v, l_dot_v);
    return real(0.17) * s2 / (s2 + real(0.13)) * (1.0f - turn * b * b);
}

// Fujii's form of Oren-Nayar, the first lobe of EON (Portsmouth, Kutz and Hill 2024): pi f.
TERM fujii(real n_dot_l, real n_dot_v, real l_dot_v, real roughness) {
    real back = l_dot_v - n_dot_l * n_dot_v;
    real over = select(back > 0.0f, max(max(n_dot_l, n_dot_v), real(1e-6)), 1.0f);
    return max(1.0f + roughness * back / over, 0.0f) /
           (1.0f + (0.5f - 2.0f / (3.0f * PI)) * roughness);
}

// That lobe's exact albedo, rearranged so that nothing is divided by the cosine.
TERM fujii_albedo(real cosine, real roughness) {
    real c = saturate(cosine);
    real s = sqrt((1.0f - c) * (1.0f + c));
    real g = s * (acos(c) - s * c + 2.0f * (c * (s + 1.0f / (1.0f + s)) - 1.0f) / 3.0f);
    return (1.0f + roughness * g / PI) / (1.0f + (0.5f - 2.0f / (3.0f * PI)) * roughness);
}

// Burley 2012: pi f. Roughness is not squared here.
TERM burley(real n_dot_l, real n_dot_v, real v_dot_h, real roughness) {
    real edge = 2.0f * roughness * v_dot_h * v_dot_h - 0.5f;
    return (1.0f + edge * fresnel_schlick(n_dot_l, real(0.0))) *
           (1.0f + edge * fresnel_schlick(n_dot_v, real(0.0)));
}

// Burley 2012's flattened diffuse, after Hanrahan and Krueger 1993: pi f.
TERM burley_subsurface(real n_dot_l, real n_dot_v, real v_dot_h, real roughness) {
    real edge = roughness * v_dot_h * v_dot_h - 1.0f;
    real both = (1.0f + edge * fresnel_schlick(n_dot_l, real(0.0))) *
                (1.0f + edge * fresnel_schlick(n_dot_v, real(0.0)));
    return 1.25f * (both * (1.0f / max(n_dot_l + n_dot_v, real(1e-6)) - 0.5f) + 0.5f);
}

// Lafortune and Willems 1994: what makes Phong's lobe a BRDF of albedo 1 head-on. With 1/pi.
TERM phong_normalization(real gloss) {
    return (gloss + 2.0f) / (2.0f * PI);
}

// Giesen 2009: the same for Blinn's lobe, exactly. With 1/pi.
TERM blinn_phong_normalization(real gloss) {
    return (gloss + 2.0f) * (gloss + 4.0f) / (8.0f * PI * (gloss + exp2(-0.5f * gloss)));
}

// Fresnel's equations for unpolarised light. The index is the far side's over the near side's.
TERM fresnel_dielectric(real cosine, real ior) {
    real c = max(saturate(cosine), real(1e-12));
    real n2 = ior * ior;
    real g = sqrt(max(n2 - 1.0f + c * c, 0.0f));
    real rs = (c - g) / (c + g);
    real rp = (n2 * c - g) / max(n2 * c + g, real(1e-30));
    return 0.5f * (rs * rs + rp * rp);
}

// The same for the complex index eta + ik (Born and Wolf, "Principles of Optics").
TERM fresnel_conductor(real cosine, real eta, real k) {
    real c = max(saturate(cosine), real(1e-6));
    real s2 = 1.0f - c * c;
    real part = eta * eta - k * k - s2;
    real size = sqrt(part * part + 4.0f * eta * eta * k * k);
    real mixed = c * sqrt(max(2.0f * (size + part), 0.0f));
    real even = c * c * size + s2 * s2;
    real whole = (size + c * c + mixed) * (even + mixed * s2);
    return max(size + c * c - mixed, 0.0f) * even / max(whole, real(1e-30));
}

// Beckmann and Spizzichino 1963. With 1/pi; it takes |N x H|^2 as GGX does.
TERM beckmann_distribution_cross(real n_cross_h_squared, real n_dot_h, real alpha) {
    real a = max(alpha, real(1e-4));
    real c2 = max(n_dot_h * n_dot_h, real(1e-12));
    real k = 1.0f / (a * a * c2);
    return select(n_dot_h <= 0.0f, 0.0f, exp(-n_cross_h_squared * k) * k / (PI * c2));
}

// The same, from N.H alone.
TERM beckmann_distribution(real n_dot_h, real alpha) {
    real c = saturate(n_dot_h);
    return beckmann_distribution_cross((1.0f - c) * (1.0f + c), c, alpha);
}

// Blinn 1977, with the exponent 2 / alpha^2 - 2 that matches Beckmann (Walter et al. 2007). With
// 1/pi. Near the peak, log((N.H)^2) comes from a series in |N x H|^2.
TERM blinn_distribution_cross(real n_cross_h_squared, real n_dot_h, real alpha) {
    real a = min(max(alpha, real(1e-4)), 1.0f);
    real k = 1.0f / (a * a);
    real x = n_cross_h_squared;
    real series = -x * (1.0f + x * (0.5f + x * (real(1.0 / 3.0) + x * 0.25f)));
    real fall = select(x < real(0.01), series, log(max(n_dot_h * n_dot_h, real(1e-30))));
    return select(n_dot_h <= 0.0f, 0.0f, exp((k - 1.0f) * fall) * k / PI);
}

// The same, from N.H alone.
TERM blinn_distribution(real n_dot_h, real alpha) {
    real c = saturate(n_dot_h);
    return blinn_distribution_cross((1.0f - c) * (1.0f + c), c, alpha);
}

// Berry 1923, the GTR1 of Burley 2012. With 1/pi. At alpha = 1 the scale is 0/0, and tends to 1.
TERM berry_distribution_cross(real n_cross_h_squared, real n_dot_h, real alpha) {
    real a2 = max(alpha * alpha, real(1e-8));
    real scale = select(a2 == 1.0f, 1.0f, (a2 - 1.0f) / log(a2));
    real spread = max(n_cross_h_squared + a2 * n_dot_h * n_dot_h, real(1e-12));
    return select(n_dot_h <= 0.0f, 0.0f, scale / (PI * spread));
}

// The area of GGX facets that face a direction: its cosine over Smith's G1, which stays finite at
// the horizon (Heitz 2014).
TERM ggx_area(real cosine, real alpha) {
    real c = max(cosine, 0.0f);
    return max(0.5f * (c + sqrt(lerp(alpha * alpha, 1.0f, c * c))), real(1e-6));
}

// Walter et al. 2007: Smith's masking for GGX, light and eye taken apart, over 4 N.L N.V.
TERM ggx_visibility_separable(real n_dot_l, real n_dot_v, real alpha) {
    return 0.25f / (ggx_area(n_dot_l, alpha) * ggx_area(n_dot_v, alpha));
}

// The area of Beckmann facets that face a direction, by the rational fit of Walter et al. 2007.
TERM beckmann_area(real cosine, real alpha) {
    real c = saturate(cosine);
    real slope = max(alpha * sqrt(1.0f - c * c), real(1e-12));
    real a = c / slope;
    real fit = (1.0f + a * (real(2.276) + a * real(2.577))) / (real(3.535) + a * real(2.181));
    return select(a >= real(1.6), c, slope * fit);
}

// Heitz 2014: Smith's height-correlated masking for Beckmann, over 4 N.L N.V.
TERM beckmann_visibility(real n_dot_l, real n_dot_v, real alpha) {
    real nl = max(n_dot_l, 0.0f);
    real nv = max(n_dot_v, 0.0f);
    real masked = beckmann_area(nl, alpha) * nv + beckmann_area(nv, alpha) * nl - nl * nv;
    return 0.25f / max(masked, real(1e-12));
}

// Walter et al. 2007: the same, light and eye taken apart.
TERM beckmann_visibility_separable(real n_dot_l, real n_dot_v, real alpha) {
    return 0.25f / max(beckmann_area(n_dot_l, alpha) * beckmann_area(n_dot_v, alpha), real(1e-12));
}

// Kelemen and Szirmay-Kalos 2001: masking over 4 N.L N.V.
TERM kelemen_visibility(real v_dot_h) {
    return 0.25f / max(v_dot_h * v_dot_h, real(1e-12));
}

// Torrance and Sparrow 1967: the masking of V-shaped grooves, over 4 N.L N.V.
TERM v_cavity_visibility(real n_dot_l, real n_dot_v, real n_dot_h, real v_dot_h) {
    real unmasked = 0.25f / max(max(n_dot_l, 0.0f) * n_dot_v, real(1e-12));
    real masked = 0.5f * max(n_dot_h, 0.0f) / max(v_dot_h * max(n_dot_l, n_dot_v), real(1e-12));
    return min(unmasked, masked);
}

// Burley 2012: GGX with one alpha along the tangent T and one along the bitangent B. With 1/pi.
TERM ggx_anisotropic_distribution(real t_dot_h, real b_dot_h, real n_dot_h, real alpha_t,
                                  real alpha_b) {
    real at = max(alpha_t, real(1e-4));
    real ab = max(alpha_b, real(1e-4));
    real x = t_dot_h / at;
    real y = b_dot_h / ab;
    real spread = max(x * x + y * y + n_dot_h * n_dot_h, real(1e-12));
    return select(n_dot_h <= 0.0f, 0.0f, 1.0f / (PI * at * ab * spread * spread));
}

// Heitz 2014: the alpha that masking sees from a direction W. Along the normal it has no effect.
TERM projected_alpha(real t_dot_w, real b_dot_w, real alpha_t, real alpha_b) {
    real x = t_dot_w * alpha_t;
    real y = b_dot_w * alpha_b;
    return sqrt((x * x + y * y) / max(t_dot_w * t_dot_w + b_dot_w * b_dot_w, real(1e-30)));
}

// Heitz 2014: height-correlated masking over 4 N.L N.V, from the projected alphas of L and V.
TERM ggx_anisotropic_visibility(real n_dot_l, real n_dot_v, real alpha_l, real alpha_v) {
    real nl = max(n_dot_l, 0.0f);
    real nv = max(n_dot_v, 0.0f);
    real masked = nl * sqrt(lerp(alpha_v * alpha_v, 1.0f, nv * nv)) +
                  nv * sqrt(lerp(alpha_l * alpha_l, 1.0f, nl * nl));
    return 0.5f / max(masked, real(1e-12));
}

// Ward 1992, in the exact form of Walter 2005: f. The floor bounds its pole at the horizon.
TERM ward(real t_dot_h, real b_dot_h, real n_dot_h, real n_dot_l, real n_dot_v, real alpha_t,
          real alpha_b) {
    real at = max(alpha_t, real(1e-4));
    real ab = max(alpha_b, real(1e-4));
    real x = t_dot_h / at;
    real y = b_dot_h / ab;
    real peak = exp(-(x * x + y * y) / max(n_dot_h * n_dot_h, real(1e-12)));
    real cosines = sqrt(max(n_dot_l * n_dot_v, real(1e-6)));
    return select(n_dot_h <= 0.0f, 0.0f, peak / (4.0f * PI * at * ab * cosines));
}

// Conty Estevez and Kulla 2017: the density of fibres' normals. With 1/pi.
TERM charlie_distribution(real n_dot_h, real alpha) {
    real k = 1.0f / max(alpha, real(1e-4));
    real c = saturate(n_dot_h);
    return (2.0f + k) * pow((1.0f - c) * (1.0f + c), 0.5f * k) / (2.0f * PI);
}

// Their fit to Smith's lambda for those fibres. Past a cosine of 1/2 it is mirrored.
TERM charlie_lambda(real cosine, real alpha) {
    real t = (1.0f - alpha) * (1.0f - alpha);
    real a = lerp(real(21.5473), real(25.3245), t);
    real b = lerp(real(3.82987), real(3.32435), t);
    real c = lerp(real(0.19823), real(0.16801), t);
    real d = lerp(real(-1.97760), real(-1.27393), t);
    real e = lerp(real(-4.32054), real(-4.85967), t);
    real x = saturate(min(cosine, 1.0f - cosine));
    real here = a / (1.0f + b * pow(x, c)) + d * x + e;
    real middle = a / (1.0f + b * exp2(-c)) + d * 0.5f + e;
    return exp(select(cosine < 0.5f, here, 2.0f * middle - here));
}

// Their masking, over 4 N.L N.V.
TERM charlie_visibility(real n_dot_l, real n_dot_v, real alpha) {
    real masked = 1.0f + charlie_lambda(n_dot_l, alpha) + charlie_lambda(n_dot_v, alpha);
    return 0.25f / (max(n_dot_l, real(1e-6)) * max(n_dot_v, real(1e-6)) * masked);
}

// The albedo of that sheen, capped at 1: a fit to its integral, within 0.09 above a cosine of 0.02.
TERM charlie_albedo(real cosine, real alpha) {
    real r = sqrt(min(max(alpha, real(1e-4)), 1.0f));
    real x = saturate(cosine) / r;
    real fall = x * (real(1.9016) + real(1.357) * r + x * (real(0.1729) - real(1.0264) * r));
    return min(exp2(real(0.685) * r + real(0.2023) / r - real(0.971) - fall), 1.0f);
}

// The albedo of height-correlated GGX with F = 1: a fit to its integral, within 0.006 above a
// cosine of 0.05. It errs upward, so that giving back the rest adds no energy.
TERM ggx_albedo(real cosine, real alpha) {
    real a = min(max(alpha, real(1e-4)), 1.0f);
    real t = a / (2.0f * saturate(cosine) + a);
    real p0 = real(-0.2999) + a * (real(-0.7114) + a * (real(16.7588) - a * real(3.7623)));
    real p1 = real(9.0556) + a * (real(-0.7082) + a * (real(-56.977) - a * real(4.8897)));
    real p2 = real(-32.206) + a * (real(11.4471) + a * (real(82.9963) + a * real(51.8859)));
    real p3 = real(43.0781) + a * (real(-19.1549) + a * (real(-54.5385) - a * real(84.3342)));
    real p4 = real(-20.1421) + a * (real(9.0609) + a * (real(14.898) + a * real(40.923)));
    return min(1.0f - t * (1.0f - t) * (p0 + t * (p1 + t * (p2 + t * (p3 + t * p4)))), 1.0f);
}

// The cosine-weighted mean of ggx_albedo: a fit that errs downward, for the same reason.
TERM ggx_mean_albedo(real alpha) {
    real a = saturate(alpha);
    real u = a / (a + 0.25f);
    real high = real(3.6184) + u * (u * real(4.238) - real(6.22859));
    return 1.0f - u * u * (real(0.1335) + u * (u * high - real(0.08654)));
}

// Schlick's (1 - V.H)^5, averaged over the lobe: with Fresnel, the lobe's albedo is
// ggx_albedo * lerp(f0, 1, this). A fit to the integral, within 0.004 above a cosine of 0.1.
TERM ggx_schlick_weight(real cosine, real alpha) {
    real a = min(max(alpha, real(1e-4)), 1.0f);
    real x = 1.0f - saturate(cosine);
    real t = a / (2.0f - 2.0f * x + a);
    real wide = a * (real(0.258) + t * (real(21.471) - real(9.5435) * t + real(23.928) * a));
    real narrow = sqrt(a) * t * (real(1.9013) - real(1.2777) * t);
    return x * x * (x * x * x + real(0.585) * a) / (1.0f + wide + narrow);
}

// The same, averaged over all directions too, as ggx_mean_albedo is. For a mirror it is 1/21.
TERM ggx_mean_schlick_weight(real alpha) {
    real a = saturate(alpha);
    return (1.0f + real(14.723) * a) / (21.0f * (1.0f + a * (real(13.649) + real(90.455) * a)));
}

// A staircase of `bands` levels from 0 to 1, whose first edge is at x = 0. Each edge is spread
// over `width` in x, which is what a box filter of that width gives.
TERM banded(real x, real bands, real width) {
    real edges = max(floor(bands + 0.5f) - 1.0f, 1.0f);
    real u = x * edges;
    real nearest = floor(u + 0.5f);
    real spread = min(max(width * edges, real(1e-6)), 1.0f);
    return saturate((nearest + saturate((u - nearest) / spread + 0.5f)) / edges);
}
