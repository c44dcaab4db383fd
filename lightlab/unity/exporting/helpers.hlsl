// What a GPU lacks or leaves undefined, in the dialect of the terms. realN is any width.

realN square(realN x) {
    return x * x;
}

// pow(0, 0) is undefined on a GPU.
TERM safe_pow(real x, real y) {
    return select(y == 0.0f, 1.0f, pow(max(x, 0.0f), y));
}

// A power of a number that may be negative.
TERM signed_pow(real x, real y) {
    real size = safe_pow(abs(x), y);
    return select(x < 0.0f && frac(0.5f * y) == 0.5f, -size, size);
}

// A plain step where the two edges meet, and a falling one where they cross.
TERM safe_smoothstep(real low, real high, real x) {
    real t = select(low == high, step(low, x), saturate((x - low) / (high - low)));
    return t * t * (3.0f - 2.0f * t);
}

// A zero vector stays zero.
realN safe_normalize(realN v) {
    return v * rsqrt(max(dot(v, v), 1e-36));
}

// The remainder with the sign of y, as Python's % gives it.
realN floor_mod(realN x, realN y) {
    return x - y * floor(x / y);
}

// The remainder with the sign of x.
realN trunc_mod(realN x, realN y) {
    return x - y * trunc(x / y);
}

// Between Unity's axes and the right-handed ones in which the model was written.
realN flip_x(realN v) {
    return realN(-v.x, v.yz);
}
