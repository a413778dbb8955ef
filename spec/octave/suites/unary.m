global roundings
exact = {@uminus, @abs, @sign, @real, @imag, @conj, @floor, @ceil, @fix, @round, @isnan, @isinf, ...
         @isfinite, @not, @logical, @(x) !x(! isnan (x))};
rounded = {@sqrt, @exp, @expm1, @log, @log2, @log10, @log1p, @sin, @cos, @tan, @sinh, @cosh, ...
           @tanh, @asin, @acos, @atan, @asinh, @acosh, @atanh, @arg};
for kind = breadth ({"double", "complex single", "int8"})
  x = edges (kind{1});
  roundings = 4 * iscomplex (x);
  cellfun (@(f) same (f, x), exact);
  roundings = 32;
  if (iscomplex (x))
    cellfun (@(f) same (f, x(8:end)), rounded);
    cellfun (@(f) same (f, [x(8); 2; -2]), {@sqrt, @log, @asin, @acos});  # on the cuts
  elseif (isfloat (x))
    cellfun (@(f) same (f, x), [rounded, {@cbrt, @erf, @erfc, @gamma, @lgamma, @roundb}]);
  else
    same (@sqrt, x);
  endif
endfor

## Within their domains, the results are real.
cellfun (@(f) same (f, single ([0.25 1 NaN])), {@sqrt, @log, @asin, @atanh, @lgamma});
same (@acosh, [1 2]);
same (@abs, [true false]);
same (@uminus, [true false]);
same (@uminus, uint8 ([0 3]));
same (@sqrt, zeros (0, 3, "single"));

roundings = 0;
for from = breadth ({"double", "int64"})
  for to = setdiff (breadth ({"single", "uint8", "int32"}), {"complex single", "complex double"})
    same (str2func (to{1}), edges (from{1}));
  endfor
endfor
same (@single, edges ("complex double"));
same (@int8, 1i);
same (@(x) cast (x, "int16"), single (2.5));
