% Fits a linear model to noisy observations, by least squares and by ridge regression.
pkg load switchcl

n = 20000;  % observations
p = n / 100;  % predictors

randn ("state", 1);
truth = randn (p, 1);
A = gpuArray (randn (n, p));
b = A * truth + 0.5 * randn (n, 1);

x = A \ b;
noise = norm (b - A * x) / sqrt (n - p);

R = chol (A' * A + 10 * eye (p));
ridge = R \ (R' \ (A' * b));
standard_errors = noise * sqrt (diag (inv (A' * A)));

fprintf ("noise %.4f\n", gather (noise));
fprintf ("error of least squares %.4f\n", gather (norm (x - truth)));
fprintf ("error of ridge regression %.4f\n", gather (norm (ridge - truth)));
fprintf ("largest standard error %.4f\n", gather (max (standard_errors)));
