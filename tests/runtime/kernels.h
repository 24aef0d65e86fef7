#pragma once

#include <brook/brook.hpp>

void copy(brook::stream from, brook::stream to);
void saxpy(const float &a, brook::stream x, brook::stream y, brook::stream result);
void mixture(brook::stream v, brook::stream s, brook::stream simple, brook::stream library);
void spin(brook::stream before, brook::stream after);
void locate(brook::stream position);
void loadGather(brook::stream table, brook::stream found);
void textureGather(brook::stream table, brook::stream found);
void neighbours(brook::stream grid, brook::stream sum);
void keepPositive(brook::stream x, brook::stream &kept);
void splitBySign(brook::stream x, brook::stream &positive, brook::stream &negative,
                 brook::stream doubled);
void pushTwice(brook::stream x, brook::stream &kept);
void stepBack(brook::stream row, brook::stream found);
void pick(brook::stream table, brook::stream where, brook::stream single, brook::stream separate);
void add(brook::stream x, brook::stream total);
void add(brook::stream x, float &total);
void multiply(brook::stream b, brook::stream a);
void addBytes(brook::stream x, uchar3 &total);
