## switchcl_tune ("gemm", ...).  The library sees each matrix transposed, so its m is our n.
function tunings = tune_gemm (options)
  kind = struct ("class", "single", "complex", false);
  for name = intersect (fieldnames (kind), fieldnames (options))(:)'
    kind.(name{1}) = options.(name{1});
    options = rmfield (options, name{1});
  endfor
  if (! isfield (options, "dtype"))
    options.dtype = dtype_name (kind.class, kind.complex);
  endif
  if (isfield (options, "shape"))
    if (! (isnumeric (options.shape) && any (numel (options.shape) == [1, 3])))
      fail ("argument", "shape must be n, or [m, n, k]");
    endif
    options.shape = options.shape(min ([2, 1, 3], end));
  endif
  tunings = [run_tuner("gemm", options){:}];
  for i = 1:numel (tunings)
    tunings(i).shape = [tunings(i).shape{[2, 1, 3]}];
  endfor
endfunction
