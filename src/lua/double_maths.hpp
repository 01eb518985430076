// Functions of doubles that each C library, and each processor, rounds in its own way. These give the same
// bits everywhere. They work with about 70 bits, so nearly every result is the nearest double.
#pragma once

namespace formic::lua::doubles {

double exp(double x);
double log(double x);
double log(double x, double base);
double pow(double base, double exponent);
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan2(double y, double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);

}  // namespace formic::lua::doubles
