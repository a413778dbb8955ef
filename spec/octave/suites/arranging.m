m = reshape ([1:11 NaN], 3, 4);
cube = reshape (1:24, 2, 3, 4) .^ 2;
for k = {{}, {1}, {-2}, {3}}
  for f = {@diag, @tril, @triu}
    same (@(x) f{1} (x, k{1}{:}), m);
  endfor
  same (@(x) diag (x, k{1}{:}), [1 2 3]);
endfor
same (@(x) diag (x, 9), m);
same (@(x) diag (x, 3, 4), [1; 2]);
same (@(x) diag (x'), m);
for x = {m > 4, [1 1i; 2 3], 5, []}
  cellfun (@(f) same (f, x{1}), {@diag, @tril, @diff, @(x) repmat (x, 2), @(x) kron (x, [1 2])});
endfor

for options = {{}, {2}, {1, 2}, {[], 2}, {4, 1}}
  same (@(x) diff (x, options{1}{:}), m);
endfor
same (@(x) diff (x, 2, 3), cube);
same (@diff, int8 ([100 -100 100]));

same (@kron, m, single ([1 2; 3 4]));
same (@kron, {eye(2)}, m);
same (@kron, {[1 2]}, {[3; 4]}, m);

for counts = {{2, 3}, {[1 2 2]}, {2, 1, 2}, {0, 2}}
  same (@(x) repmat (x, counts{1}{:}), m);
endfor
same (@(x) repmat (x, 2), cube);
same (@(x) resize (x, 4, 2), m);
same (@(x) circshift (x, 1i), m);
same (@(x) repelem (x, 2, [1 0 2 1]), m);
same (@(x) repelem (x, [2 0 1]), 1:3);
for f = {@(x) circshift (x, 1), @(x) circshift (x, [1 -2]), @(x) circshift (x, 5, 3), @flip, ...
         @fliplr, @(x) flip (x, 3), @rot90, @(x) rotdim (x, 3), @(x) shiftdim (x, 1), ...
         @(x) postpad (x, 4), @(x) prepad (x, 1), @nonzeros}
  same (f{1}, cube);
endfor
same (@(x) num2cell (x, 1), m);
same (@(x, y) outputs (2, @meshgrid, x, y), 1:3, [5 6]);
same (@(x) outputs (3, @meshgrid, x), 1:3);
same (@(x, y) outputs (2, @ndgrid, x, y), 1:3, [5 6]);
cellfun (@(f) same (f, [1 2 4]), {@toeplitz, @hankel, @(x) blkdiag (x, x')});
same (@trace, magic (3));
same (@(a) linspace (a, 1, 7), 0.1);
same (@linspace, single ([1; 2]), {3}, {4});
same (@merge, m > 4, m, {0});
same (@merge, {m > 4}, {1i}, m);

global roundings
roundings = 16;
same (@logspace, 0, {2}, {5});

warning ("off", "switchcl:host-fallback");
same (@(x) diff (x, 3), m);
same (@(x) tril (x, "pack"), m);
same (@(x) repmat (x, [2 1], 2), m);
same (@tril, cube);
same (@merge, m > 4, m, m');
