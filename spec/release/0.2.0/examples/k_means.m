% Lloyd's algorithm finds the centres of k clusters of points.
pkg load switchcl

n = 200000;  % points
steps = 10;
d = 16;
k = 8;

randn ("state", 1);
truth = 4 * randn (k, d);
X = gpuArray (truth(mod (0:n - 1, k) + 1, :) + randn (n, d));

C = X(1:k, :);
for step = 1:steps
  distances = sum (X .^ 2, 2) - 2 * X * C' + sum (C .^ 2, 2)';
  [nearest, label] = min (distances, [], 2);
  for j = 1:k
    C(j, :) = mean (X(label == j, :), 1);
  end
end

sizes = accumarray (label, 1);
fprintf ("mean squared distance %.4f\n", gather (mean (nearest)));
fprintf ("largest error of a centre %.4f\n", gather (max (max (abs (C - truth)))));
fprintf ("smallest cluster %d\n", gather (min (sizes)));
