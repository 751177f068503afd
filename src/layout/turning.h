// Other views of an image.
#pragma once

#include "layout/frames.h"

namespace primavista {

Image cropped(const Image& image, int left, int top, int width, int height);

// A quarter turn clockwise.
Image turned(const Image& image);

// The angle, within an eighth of a turn clockwise, that most of the lines on bright paper share. In radians.
float find_tilt(const Image& image);

// The whole image, turned back by `tilt`, and where that lies in it.
std::pair<Image, Pose> levelled(const Image& image, float tilt);

// As a microfilm's negative is, or a screen at night.
bool is_dark(const Image& image);

}  // namespace primavista
