global roundings
cube = reshape (mod ((1:24) * 7, 11) - 3, 2, 3, 4);
for kind = breadth ({"single", "int16"})
  roundings = 8;
  x = reshape (edges (kind{1})(mod (cube + 3, numel (edges (kind{1}))) + 1), size (cube));
  for f = {@sum, @prod, @cumsum, @sumsq, @any, @all, @mean}
    same (f{1}, x);
  endfor
  same (@(x) nthargout (1:2, @max, x), x);
  same (@(x) min (x, [], 1), x);
endfor

roundings = 0;
for dimension = [1:4, 20]
  same (@(x) sum (x, dimension), cube);
  same (@(x) nthargout (1:2, @min, x, [], dimension), cube);
  same (@(x) cumsum (x, dimension), cube);
endfor
same (@(x) sum (x, 0), cube);
same (@(x) max (x, [], 0), cube);
same (@sum, 1:5);
same (@sum, reshape (1:4, 1, 1, 4));
same (@(x) sum (x'), magic (3) + [0; 1; 2]);
same (@cumprod, [1 2 3]);

holes = [NaN 1 NaN; 2 NaN NaN; 2 -Inf NaN];
for f = {@(x) nthargout (1:2, @max, x), @(x) nthargout (1:2, @min, x), @cummax, @cummin, @sum, ...
         @any, @all, @(x) {nnz(x)}}
  same (f{1}, holes);
endfor
same (@(x) nthargout (1:2, @max, x), [1i 3 -2; 2 -3 2i; NaN 3i 1]);
same (@sum, [1i -1i]);

same (@sum, cube > 0);
same (@max, cube > 0);
same (@(x) sum (x, "native"), cube > 0);
same (@(x) sum (x, 2, "double"), single ([2^24 1]));
same (@(x) sum (x, "native"), uint8 ([200 1; 200 2]));
same (@(x) sum (x, "native"), int8 ([20 1; -30 2]));
falls_back ("sum", @(x) sum (x, "native"), int8 ([127 10 -10]));
same (@(x) sum (x, "nonsense"), 1:3);

for empty = {[], zeros(0, 3), zeros(1, 0, "single")}
  cellfun (@(f) same (f, empty{1}), {@sum, @prod, @max, @any, @all, @cumsum, @norm, ...
                                      @(x) sum (x, 2)});
endfor

roundings = 8;
same (@dot, [1i 2 3], [4; 5; 6i]);
same (@(x, y) dot (x, y, 2), magic (3), {magic(3)'});
same (@dot, 1:3, 1:2);
same (@(x) {norm(x), norm(x, 1), norm(x, Inf)}, [3 -4 12]);
same (@(x) {norm(x, "fro"), norm(x, 1), norm(x, "inf")}, [3 -4; 12 1]);
same (@(x) norm (x, Inf), [1 NaN]);
cellfun (@(x) same (@(x) {norm(x, 1), norm(x, Inf)}, x), {[1 2; 3 NaN], [NaN 2; 3 4]});
same (@(x) {mean(x, 2), var(x)}, magic (4));
falls_back ("sum", @(x) sum (x, -Inf), magic (3));
