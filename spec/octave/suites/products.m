## Small whole numbers, so that every order of summing is exact.
numbers = @(m, n) reshape (mod ((1:m * n) * 7, 11) - 5, m, n);
a = numbers (5, 3);
b = numbers (3, 4);
for convert = {@single, @(x) single (complex (x, fliplr (x)))}
  x = convert{1} (a);
  y = convert{1} (b);
  same (@(x, y) x * y, x, y);
  same (@(x, y) x' * y, x', y);
  same (@(x, y) x * y', x, y');
  same (@(x, y) x.' * y.', y, x);
  same (@(x, y) x' * y', y, x);
  same (@(x) x' * x, x);
  same (@(x, y) x' * y, {x'}, y);
  same (@(x, y) x * y', x, {double(y')});
endfor
a = single (a);
same (@mtimes, a, b);
same (@mtimes, a, b * 1i);
same (@mtimes, a, b > 0);
same (@mtimes, a, b(:, 1));
same (@(x) x(:, 2)' * x(end:-1:1, :), a);
same (@(x) x(1:3, :) ^ 5, a);
same (@mtimes, int8 (a * 20), b);
same (@mtimes, int8 (a), int8 (b));
same (@mtimes, [1 NaN; Inf 2], {2 * eye(2)});
same (@mtimes, Inf, {eye(2, 3)});
same (@mrdivide, {eye(2)}, 0);
same (@mtimes, {diag([1 2])}, [1 NaN; Inf 2]);
same (@mtimes, single ([1 NaN; Inf 2]), [0 1; 1 1]);
same (@mtimes, zeros (2, 0, "single"), zeros (0, 3));
same (@mtimes, zeros (0, 3, "single"), b);
same (@mtimes, a, a);
same (@mtimes, ones (2, 2, 2), ones (2));
