% Prices an Asian call option from random paths of a share's price.
pkg load switchcl

n = 500000;  % paths
steps = 50;
strike = 100;
rate = 0.05;
volatility = 0.2;
dt = 1 / steps;

S = 100 * gpuArray.ones (n, 1);
total = gpuArray.zeros (n, 1);
for step = 1:steps
  Z = gpuArray.randn (n, 1);
  S = S .* exp ((rate - volatility ^ 2 / 2) * dt + volatility * sqrt (dt) * Z);
  total = total + S;
end

payoff = exp (-rate) * max (total / steps - strike, 0);
fprintf ("price %.2f\n", gather (mean (payoff)));
fprintf ("deviation of the payoff %.2f\n", gather (std (payoff)));
fprintf ("median price of the share %.1f\n", gather (median (S)));
