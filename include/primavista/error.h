#pragma once

#include <stdexcept>

namespace primavista {

// Bad input. what() is one plain sentence that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace primavista
