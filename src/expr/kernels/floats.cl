// Real and complex functions that OpenCL C lacks, for the real type R. A name ends in _R.

#define C JOIN(R, 2)
#define F(name) JOIN(name##_, R)
#define PICK(single, wide) JOIN(PICK_, R)(single, wide)
#define PICK_float(single, wide) single
#define PICK_double(single, wide) wide

// The remainder with the sign of b, and the quotient that goes with it.
INLINE R F(mod)(R a, R b) {
  R rest = fmod(a, b);
  return rest == 0 ? copysign((R)0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

INLINE R F(idiv)(R a, R b) {
  R rest = fmod(a, b);
  if (b == 0) return a / b;
  R quotient = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
  return quotient == 0 ? copysign((R)0, a / b) : quotient;
}

INLINE R F(clamp)(R x, R low, R high) {
  x = x > low || isnan(x) ? x : low;
  return x < high || isnan(x) ? x : high;
}

INLINE C F(times_i)(C z) { return (C)(-z.y, z.x); }
INLINE C F(over_i)(C z) { return (C)(z.y, -z.x); }

// A product in which an exact 0 stays 0, even beside an infinity.
INLINE R F(scaled)(R size, R by) { return by == 0 ? by * sign(size) : size * by; }

INLINE C F(complex_mul)(C a, C b) { return (C)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Smith's method, which never squares the divisor.
INLINE C F(complex_div)(C a, C b) {
  if (b.x == 0 && b.y == 0) return a / fabs(b.x);
  if (fabs(b.x) < fabs(b.y)) a = F(over_i)(a), b = F(over_i)(b);
  R ratio = b.y / b.x, size = b.x + b.y * ratio;
  return (C)((a.x + a.y * ratio) / size, (a.y - a.x * ratio) / size);
}

INLINE C F(complex_sign)(C z) { return z.x == 0 && z.y == 0 ? z : z / hypot(z.x, z.y); }

INLINE C F(complex_sqrt)(C z) {
  if (isinf(z.y)) return (C)(INFINITY, z.y);
  if (z.x == 0 && z.y == 0) return (C)(0, z.y);
  R shrink = fmax(fabs(z.x), fabs(z.y)) > 1 ? (R)0.25f : (R)4; // clear of overflow and underflow
  R larger = sqrt((fabs(z.x) * shrink + hypot(z.x * shrink, z.y * shrink)) / 2) / sqrt(shrink);
  R smaller = fabs(z.y) / larger / 2;
  return z.x < 0 ? (C)(smaller, copysign(larger, z.y)) : (C)(larger, copysign(smaller, z.y));
}

INLINE C F(complex_exp)(C z) {
  R size = exp(z.x);
  return size == 0 ? (C)0 : (C)(size * cos(z.y), z.y == 0 ? z.y : size * sin(z.y));
}

INLINE C F(complex_expm1)(C z) {
  R sine = sin(z.y / 2);
  return (C)(expm1(z.x) * cos(z.y) - 2 * sine * sine, F(complex_exp)(z).y);
}

INLINE C F(complex_log)(C z) {
  R size = hypot(z.x, z.y), larger = fmax(fabs(z.x), fabs(z.y)),
    smaller = fmin(fabs(z.x), fabs(z.y));
  bool near_one = size > 0.75f && size < 1.5f; // where rounding `size` would swamp its logarithm
  return (C)(near_one ? log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2 : log(size),
             atan2(z.y, z.x));
}

INLINE C F(complex_log2)(C z) { return F(complex_log)(z) * PICK(M_LOG2E_F, M_LOG2E); }
INLINE C F(complex_log10)(C z) { return F(complex_log)(z) * PICK(M_LOG10E_F, M_LOG10E); }

INLINE C F(complex_log1p)(C z) {
  if (!(fabs(z.x) < 0.5f && fabs(z.y) < 0.5f)) return F(complex_log)((C)(1 + z.x, z.y));
  return (C)(log1p(z.x * (2 + z.x) + z.y * z.y) / 2, atan2(z.y, 1 + z.x));
}

// Small whole powers are multiplied out, which keeps (1 + i)^2 exact. The first factor is not
// multiplied by 1, whose imaginary 0 would make NaN of an infinite part.
INLINE C F(complex_pow)(C base, C exponent) {
  if (exponent.y == 0 && fabs(exponent.x) <= 128 && exponent.x == trunc(exponent.x)) {
    C power = (C)(1, 0);
    const int n = (int)fabs(exponent.x);
    for (int bit = 1; bit <= n; bit *= 2, base = F(complex_mul)(base, base))
      if (n & bit) power = n & (bit - 1) ? F(complex_mul)(power, base) : base;
    return exponent.x < 0 ? F(complex_div)((C)(1, 0), power) : power;
  }
  if (base.x == 0 && base.y == 0 && exponent.x > 0) return (C)0;
  return F(complex_exp)(F(complex_mul)(exponent, F(complex_log)(base)));
}

INLINE C F(complex_sinh)(C z) {
  return (C)(F(scaled)(sinh(z.x), cos(z.y)), F(scaled)(cosh(z.x), sin(z.y)));
}

INLINE C F(complex_cosh)(C z) {
  return (C)(F(scaled)(cosh(z.x), cos(z.y)), F(scaled)(sinh(z.x), sin(z.y)));
}

// This and the inverses follow Kahan, "Branch cuts for complex elementary functions" (1987).
INLINE C F(complex_tanh)(C z) {
  if (fabs(z.x) > 20)
    return (C)(copysign((R)1, z.x), isinf(z.x) ? 0 : 4 * sin(z.y) * cos(z.y) * exp(-2 * fabs(z.x)));
  R tangent = tan(z.y), beta = 1 + tangent * tangent, s = sinh(z.x);
  return (C)(beta * sqrt(1 + s * s) * s, tangent) / (1 + beta * s * s);
}

INLINE C F(complex_asin)(C z) {
  C below = F(complex_sqrt)((C)(1 - z.x, -z.y)), above = F(complex_sqrt)((C)(1 + z.x, z.y));
  return (C)(atan2(z.x, isinf(z.x) ? fabs(z.y) : below.x * above.x - below.y * above.y),
             asinh(below.x * above.y - below.y * above.x));
}

INLINE C F(complex_acos)(C z) {
  C below = F(complex_sqrt)((C)(1 - z.x, -z.y)), above = F(complex_sqrt)((C)(1 + z.x, z.y));
  return (C)(isinf(z.y) ? atan2(fabs(z.y), z.x) : 2 * atan2(below.x, above.x),
             asinh(above.x * below.y - above.y * below.x));
}

INLINE C F(complex_acosh)(C z) {
  C angle = F(complex_acos)(z);
  return (C)(fabs(angle.y), copysign(angle.x, z.y));
}

INLINE C F(complex_atanh)(C z) {
  if (isinf(hypot(z.x, z.y))) return copysign((C)(0, PICK(M_PI_2_F, M_PI_2)), z);
  return (F(complex_log1p)(z) - F(complex_log1p)(-z)) / 2;
}

INLINE C F(complex_sin)(C z) { return F(over_i)(F(complex_sinh)(F(times_i)(z))); }
INLINE C F(complex_cos)(C z) { return F(complex_cosh)(F(times_i)(z)); }
INLINE C F(complex_tan)(C z) { return F(over_i)(F(complex_tanh)(F(times_i)(z))); }
INLINE C F(complex_atan)(C z) { return F(over_i)(F(complex_atanh)(F(times_i)(z))); }
INLINE C F(complex_asinh)(C z) { return F(over_i)(F(complex_asin)(F(times_i)(z))); }
