// The binary form of models, checkpoints and engravings: a tag, a version, then fields in order, little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <type_traits>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "primavista/error.h"

namespace primavista {

static_assert(std::endian::native == std::endian::little);

// A type that is not trivially copyable lists its fields in `void fields(auto& archive)`.
template <bool Reading>
class Archive {
 public:
  explicit Archive(std::string bytes = {}) : bytes_(std::move(bytes)) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }
  const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
  void field(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      std::uint64_t size = value.size();
      field(size);
      require(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        raw(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& item : value) field(item);
      }
    } else {
      value.fields(*this);
    }
  }

  void require(std::size_t size) const {
    if (Reading && size > bytes_.size() - position_) throw Error("it is cut short");
  }

  void raw(void* data, std::size_t size) {
    if (size == 0) return;
    if constexpr (Reading) {
      require(size);
      std::memcpy(data, bytes_.data() + position_, size);
      position_ += size;
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  std::string bytes_;
  std::size_t position_ = 0;
};

// T names itself in `kKind`, such as "model", and has a `kVersion`.
template <class T>
void save_archive(const std::filesystem::path& path, T value) {
  Archive<false> archive(concat("primavista ", T::kKind, "\n"));
  int version = T::kVersion;
  archive(version, value);
  write_file(path, archive.bytes());
}

template <class T>
T load_archive(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  const std::string tag = concat("primavista ", T::kKind, "\n");
  try {
    if (!bytes.starts_with(tag)) throw Error("it is some other kind of file");
    Archive<true> archive(bytes.substr(tag.size()));
    int version = 0;
    archive(version);
    if (version != T::kVersion) throw Error(concat("it has format ", version, " and this release reads ", T::kVersion));
    T value;
    archive(value);
    return value;
  } catch (const Error& error) {
    throw Error(concat("Cannot use ", path.string(), " as a primavista ", T::kKind, ": ", error.what(), "."));
  }
}

}  // namespace primavista
