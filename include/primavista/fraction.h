#pragma once

#include <compare>
#include <cstdint>
#include <numeric>

#include "primavista/error.h"

namespace primavista {

// Exact musical time, in whole notes. Always in lowest terms, with a positive denominator.
// Throws Error where a term would pass 2^31, so no product of two fractions can overflow.
class Fraction {
 public:
  constexpr Fraction() = default;
  constexpr Fraction(std::int64_t numerator, std::int64_t denominator = 1) {
    if (denominator == 0) throw Error("A duration divides by zero.");
    const std::int64_t divisor = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    numerator /= divisor;
    denominator /= divisor;
    if (numerator > INT32_MAX || numerator < -INT32_MAX || denominator > INT32_MAX) {
      throw Error("A duration is too long or too finely divided.");
    }
    numerator_ = static_cast<std::int32_t>(numerator);
    denominator_ = static_cast<std::int32_t>(denominator);
  }

  constexpr std::int64_t numerator() const { return numerator_; }
  constexpr std::int64_t denominator() const { return denominator_; }
  constexpr double value() const { return static_cast<double>(numerator_) / denominator_; }

  friend constexpr Fraction operator+(Fraction a, Fraction b) {
    return {a.numerator() * b.denominator() + b.numerator() * a.denominator(), a.denominator() * b.denominator()};
  }
  friend constexpr Fraction operator-(Fraction a, Fraction b) { return a + Fraction(-b.numerator(), b.denominator()); }
  friend constexpr Fraction operator*(Fraction a, Fraction b) {
    return {a.numerator() * b.numerator(), a.denominator() * b.denominator()};
  }
  friend constexpr Fraction operator/(Fraction a, Fraction b) {
    return {a.numerator() * b.denominator(), a.denominator() * b.numerator()};
  }
  constexpr Fraction& operator+=(Fraction other) { return *this = *this + other; }
  friend constexpr bool operator==(Fraction a, Fraction b) = default;
  friend constexpr std::strong_ordering operator<=>(Fraction a, Fraction b) {
    return a.numerator() * b.denominator() <=> b.numerator() * a.denominator();
  }

 private:
  std::int32_t numerator_ = 0;
  std::int32_t denominator_ = 1;
};

}  // namespace primavista
