% Smooths a noisy picture of rings, and finds their edges with Sobel's filter.
pkg load switchcl

n = 2048;  % pixels on a side

rand ("state", 1);
radius = hypot ((1:n)' - n / 2, (1:n) - n / 2);
picture = gpuArray (uint8 (140 * (mod (radius, 32) < 16) + 100 * rand (n)));

I = single (picture) / 255;
bell = exp (-(-4:4) .^ 2 / 8);
smooth = conv2 (I, bell' * bell / sum (bell) ^ 2, "same");

sobel = [1 2 1; 0 0 0; -1 -2 -1];
strength = sqrt (filter2 (sobel, smooth) .^ 2 + filter2 (sobel', smooth) .^ 2);
edges = strength > mean (strength(:)) + std (strength(:));

result = uint8 (255 * smooth);
result(edges) = 255;
result = gather (result);  % ready for imwrite

fprintf ("share of edges %.3f\n", gather (mean (edges(:))));
fprintf ("mean brightness %.1f\n", mean (result(:)));
