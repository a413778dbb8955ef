% The Allen-Cahn equation u_t = e^2 (u_xx + u_yy) + u - u^3 on a periodic square. Diffusion is
% implicit, in Fourier space, and the reaction is explicit.
pkg load switchcl

n = 512;  % grid points on a side
steps = 50;
dt = 0.1;
e = 0.05;

[x, y] = meshgrid (gpuArray (2 * pi * (0:n - 1) / n));
[kx, ky] = meshgrid (gpuArray ([0:n / 2 - 1, -n / 2:-1]));
damping = 1 ./ (1 + dt * e ^ 2 * (kx .^ 2 + ky .^ 2));

u = 0.1 * sin (2 * x) .* cos (3 * y) + 0.05 * cos (x + y) + 0.01;
for step = 1:steps
  u = real (ifft2 (damping .* fft2 (u + dt * (u - u .^ 3))));
end

fprintf ("mean %.4f\n", gather (mean (u(:))));
fprintf ("root mean square %.4f\n", gather (norm (u, "fro") / n));
