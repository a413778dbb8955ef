warning ("off", "switchcl:argument");
for kind = breadth ({"double", "single", "complex double", "complex single", "logical", "int8", ...
                     "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"})
  x = edges (kind{1});
  same (@(x) x, x);
  same (@(x) {classUnderlying(x), isnumeric(x), isreal(x), isfloat(x), isinteger(x), ...
              islogical(x), iscomplex(x), sizeof(x), evalc("disp (x)")}, x);
endfor
same (@(x) x, complex ([1 2], 0));

m = reshape (1:20, 4, 5);
cube = reshape (1:24, 2, 3, 4);
for x = {m, cube, 1:5, (1:5)', 7, [], zeros(0, 3)}
  same (@(x) {size(x), size(x, 3), nthargout(1:2, @size, x), numel(x), ndims(x), length(x), ...
              rows(x), columns(x), isempty(x), isscalar(x), isvector(x), ismatrix(x)}, x{1});
  for f = {@(x) x(:), @(x) x(end), @(x) x(2:end), @(x) x(end:-2:1), @(x) x(:, end), ...
           @(x) x(end, :), @(x) x(1, 2:end, 1), @(x) x(:, :), @(x) x(:, :, 1, 1), @(x) x([]), ...
           @(x) x(:, []), @(x) x([1 1; 1 1]), @(x) x([3 1 2]'), @(x) x([2 1 2], [1 3 2]), ...
           @(x) x(x > 2), @(x) x(0), @(x) x(1.5), @(x) x(end + 1), @(x) x(1, 1, 1, 2), ...
           @(x) x', @(x) (x.')(2:end), @(x) reshape (x, [], 1), @(x) permute (x, [3 1 2]), ...
           @(x) ipermute (x, [3 1 2]), @(x) permute (x, [1 1]), @(x) squeeze (x(1, :, :)), ...
           @(x) [x, x], @(x) [x; x], @(x) cat (3, x, x), @(x) cat (4, [], x), ...
           @(x) horzcat (x, zeros (1, 0)), @(x) vertcat (x, 1:5), ...
           @(x) repmat (x, 2, 2), @(x) flipud (x)}
    same (f{1}, x{1});
  endfor
endfor
cellfun (@(dims) same (@squeeze, ones (dims)), {[1 1 4], [1 1 0], [1 3 1 2], [3 1 2]});
same (@(x) x(1), [1 2i]);
same (@(x) x', [1 2i]);
same (@(x) reshape (x, 3, 3), 1:8);
same (@(x, y) [x, y; 1.5, 300], int8 (1), single (2.5));
same (@(x) [x, single([])], 0.1);
same (@(x) [true, x; 1i, 2], false);
same (@(x) [{1}, x, x([]), 3], m);
same (@(x) [x; {1}], m);
same (@(x) cat (3, {1}, x), m);
same (@(x) {cat(x, 1, 2)}, 3);

## Functions that reach cat by its name, or through a list
for f = {@(x, y) cell2mat ({x; y}), @(x, y) cell2mat ({x, y; y, x}), ...
         @(x, y) cell2mat (cat (3, {x}, {y})), @(x, y) cell2mat ({[7 8 9], x; y, [7 8 9]}), ...
         @(x, y) cell2mat ({x(1), y(1)}), @(x, y) cell2mat ({[]; x; y}), ...
         @(x, y) cell2mat ({x > 1; y > 4}), @(x, y) builtin ("cat", 3, x, y), ...
         @(x, y) builtin ("cat", 2, x), @(x, y) cellfun ("cat", {1}, {x}, {y}, "UniformOutput", 0), ...
         @(x, y) cellfun (@cat, {1}, {x}, {y}, "UniformOutput", 0), ...
         @(x, y) cellfun ("vertcat", {x}, {y}, "UniformOutput", 0), ...
         @(x, y) [struct("a", {x, y}).a], @(x, y) cat (3, struct ("a", {x, y}).a), ...
         @(x, y) cell2mat (struct2cell (struct ("a", x, "b", y)))}
  same (f{1}, [3 1 2], [4 5 6]);
  same (f{1}, [3 1 2], {[4 5 6]});
endfor
same (@(x) cell2mat ({x; x(1:2)}), 1:3);
assert (cell2mat ({[3 1 2]; [4 5 6]}), [3 1 2; 4 5 6]);
assert (index (evalc ("help cat"), "concatenation") > 0);

## Between brackets Octave hides a method's error, so its reason comes as a warning.
warning ("on", "switchcl:argument");
printed = evalc ("try, [gpuArray(1:2); 1:3]; catch, disp (lasterr ()); end");
assert (index (printed, "1x2 vs 1x3") && index (printed, "vertcat method failed"));

total = 0;
for column = gpuArray (m)
  total += column;
endfor
assert (gather (total), sum (m, 2));
assert (m(gpuArray ([2 3])), [2 3]);
m(2, :) = gpuArray (1:5);
assert (m(2, :), 1:5);
if (gpuArray ([1 0])) error ("a zero is false"); endif
if (! gpuArray ([1 2])) error ("no zero is true"); endif

assert (zeros (1, gpuArray (2)), [0 0]);
same (@(x) circshift (1:5, x)(x:end) + x, 2);
same (@(x) {isa(x, "single"), isa(x, "double"), isa(x, "float"), isa(x, "integer")}, single (1));

for format = {"-text", "-binary", "-hdf5", "-v7"}
  file = tempname ();
  z = merge (strcmp (format, "-hdf5"), 1i, single (1i));  # Octave 7 mishandles complex singles
  saved = struct ("A", gpuArray (int16 (m))', "Z", gpuArray (z), "after", 1);
  save (format{1}, file, "-struct", "saved");
  loaded = load (file);
  delete (file);
  assert (cellfun (@isgpuarray, {loaded.A, loaded.Z}), [1 1] & ! strcmp (format, "-v7"));
  assert ({gather(loaded.A), gather(loaded.Z), loaded.after}, {int16(m)', z, 1});
endfor

G = gpuArray (single ([1 2; 3 4]));
assert (regexp (evalc ("G"), '^G =\n\n  2x2 single gpuArray on [^\n]*\n\n   1   2\n   3   4\n\n$'));
assert (class (G), "gpuArray");

for name = {"zeros", "ones", "eye", "Inf", "NaN", "true", "false"}
  for sizes = {{}, {3}, {2, 3}, {[0 2]}, {-1, 2}, {2, 3, "single"}, {2, "uint8"}, {2, 1, 2}}
    makers = {str2func(name{1}), gpuArray.(name{1})};
    same (@(x) makers{1 + isgpuarray (x)} (sizes{1}{:}), 1);
  endfor
endfor
same (@(x) ones (2, 3, "like", x), int16 (1));
rand ("state", 7);
first = gather (gpuArray.rand (50, "single"));
rand ("state", 7);
assert (gather (gpuArray.rand (50, "single")), first);
assert (! isequal (gpuArray.rand (50, "single"), first));
assert ([mean(first(:)), std(first(:))], single ([0.5, sqrt(1 / 12)]), 0.03);
normal = gather (gpuArray.randn (1000, 1));
assert ([mean(normal), std(normal)], [0 1], 0.15);
