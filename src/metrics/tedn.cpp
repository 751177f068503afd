#include "metrics/tedn.h"

#include <numeric>
#include <pugixml.hpp>

#include "base/text.h"
#include "metrics/distance.h"

namespace primavista {
namespace {

// A tag and a text. A note's text is a code of four: its pitch, voice, type and stem.
using Label = std::pair<int, std::vector<int>>;

struct Labels {
  Numbering<std::string> words;
  Numbering<Label> numbers;
  std::vector<Label> all;

  int add(const Label& label) {
    const int number = numbers(label);
    if (number == count_of(all)) all.push_back(label);
    return number;
  }
};

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// Nodes are listed after their children.
class Tree {
 public:
  Tree(std::string_view xml, Labels& labels) : labels_(labels) {
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size());
    for (const pugi::xml_node part : document.document_element().children("part")) add(part);
    close(0, {labels.words("score"), {labels.words("")}});
  }

  std::vector<int> label;
  std::vector<int> first;  // The first node of each subtree.

  // The nodes that are not their parent's first child.
  std::vector<int> key_roots() const {
    std::vector<int> last(first.size(), -1);
    for (int node = 0; node < count_of(first); ++node) last[first[node]] = node;
    std::erase(last, -1);
    std::ranges::sort(last);
    return last;
  }

 private:
  void close(int start, const Label& own) {
    first.push_back(start);
    label.push_back(labels_.add(own));
  }

  void add(pugi::xml_node node) {
    const int start = count_of(first);
    const std::string_view tag = node.name();
    std::vector<std::string> text = {std::string(trim(node.child_value()))};
    if (tag == "divisions") {
      divisions_ = node.text().as_int(1);
      return;
    }
    if (tag == "duration") text = {concat(node.text().as_double() / divisions_)};
    if (tag == "note") {
      const pugi::xml_node pitch = node.child("pitch");
      text = {concat(pitch.child_value("step"), pitch.child("alter").text().as_int(), pitch.child_value("octave")),
              node.child("voice").text().as_string("1"), node.child("type").text().as_string("whole"),
              node.child_value("stem")};
      if (among(text[2], {"256th", "512th", "1024th"})) text[2] = "128th";
    }
    for (const pugi::xml_node child : node.children()) {
      const bool ignored =
          among(child.name(), {"print", "sound", "listening", "footnote", "level"}) ||
          (tag == "note" && among(child.name(), {"pitch", "voice", "type", "stem", "duration", "tie"}));
      if (child.type() == pugi::node_element && !ignored) add(child);
    }
    Label own{labels_.words(std::string(tag)), std::vector<int>(text.size())};
    std::ranges::transform(text, own.second.begin(), std::ref(labels_.words));
    close(start, own);
  }

  Labels& labels_;
  int divisions_ = 1;
};

bool is_note(const Label& label) { return label.second.size() > 1; }

int relabelling(const Label& a, const Label& b) {
  if (is_note(a) != is_note(b)) return 5;
  return (a.first != b.first) +
         std::inner_product(a.second.begin(), a.second.end(), b.second.begin(), 0, std::plus(), std::not_equal_to());
}

}  // namespace

// Zhang and Shasha's algorithm (1989). Deleting a node costs 1.
std::optional<ErrorCount> tedn(std::string_view truth, std::string_view prediction) {
  using Cost = std::uint16_t;
  static_assert(6 * kMostTreeNodes < UINT16_MAX);
  Labels labels;
  const Tree a(prediction, labels), b(truth, labels);
  const std::size_t rows = a.label.size(), columns = b.label.size(), label_count = labels.all.size();
  if (std::max(rows, columns) > kMostTreeNodes) return std::nullopt;

  std::vector<int> insertion(columns);
  for (std::size_t j = 0; j < columns; ++j) insertion[j] = is_note(labels.all[b.label[j]]) ? 5 : 1;
  const int size = std::accumulate(insertion.begin(), insertion.end() - 1, 0);
  if (a.label == b.label && a.first == b.first) return ErrorCount{0, size};
  std::vector<std::uint8_t> changes;
  changes.reserve(label_count * label_count);
  for (const Label& from : labels.all) {
    for (const Label& to : labels.all) changes.push_back(relabelling(from, to));
  }

  std::vector<Cost> trees(rows * columns), forests((rows + 1) * (columns + 1));
  const std::vector<int> b_roots = b.key_roots();
  for (const int a_root : a.key_roots()) {
    for (const int b_root : b_roots) {
      const int top = a.first[a_root], left = b.first[b_root];
      const std::size_t width = b_root - left + 2;
      for (int j = left; j <= b_root; ++j) forests[j - left + 1] = forests[j - left] + insertion[j];
      for (int i = top; i <= a_root; ++i) {
        Cost *row = &forests[(i - top + 1) * width], *subtrees = &trees[i * columns];
        const Cost *above = row - width, *before = &forests[(a.first[i] - top) * width];
        int cost = row[0] = above[0] + 1;
        for (int j = left; j <= b_root; ++j) {
          const bool whole = a.first[i] == top && b.first[j] == left;
          const int paired = whole ? above[j - left] + changes[a.label[i] * label_count + b.label[j]]
                                   : before[b.first[j] - left] + subtrees[j];
          row[j - left + 1] = cost = std::min(cost + insertion[j], std::min(above[j - left + 1] + 1, paired));
          if (whole) subtrees[j] = cost;
        }
      }
    }
  }
  return ErrorCount{trees.back(), size};
}

}  // namespace primavista
