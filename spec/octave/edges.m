## A column of the awkward values of a class.  "complex single" and "complex double" are finite.
function x = edges (kind)
  switch (kind)
    case {"single", "double"}
      x = cast ([0, -0, 1, -1, 2, -2, 0.5, -0.5, 2.5, -3.5, 0.1, 0.3, 7, 300, Inf, -Inf, NaN]', ...
                kind);
    case {"complex single", "complex double"}
      x = cast ([0, 1, -1, 2, -2, 1i, -2i, 0.5 + 1.5i, -3 + 4i, 3 - 4i, -0.25 - 0.5i].', ...
                kind(9:end));
    case "logical"
      x = [false; true];
    otherwise
      limits = [intmin(kind), intmin(kind) + 1, intmax(kind) - 1, intmax(kind), intmax(kind) / 2];
      x = [cast([0, 1, -1, 2, -2, 3, 5, -5, 6, 100, -100], kind), limits]';
  endswitch
endfunction
