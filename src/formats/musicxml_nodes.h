// Shorthand for building MusicXML.
#pragma once

#include <pugixml.hpp>

#include "formats/text.h"

namespace primavista::musicxml {

using Node = pugi::xml_node;

template <class T>
auto value_of(const T& value) {
  if constexpr (std::is_same_v<T, char>) {
    return std::string(1, value);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return plain_text(value);
  } else {
    return std::string(value);
  }
}

template <class T>
Node add(Node parent, const char* name, const T& text) {
  Node node = parent.append_child(name);
  node.text().set(value_of(text).c_str());
  return node;
}

template <class T>
Node with(Node node, const char* attribute, const T& value) {
  node.append_attribute(attribute).set_value(value_of(value).c_str());
  return node;
}

inline Node child_of(Node parent, const char* name) {
  return parent.child(name) ? parent.child(name) : parent.append_child(name);
}

}  // namespace primavista::musicxml
