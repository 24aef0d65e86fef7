#include "brookgenfiles/diffuse.h"

#include <stdio.h>

int main() {
  unsigned length = 64;
  float start[64] = {0};
  start[32] = 1024;
  brook::Stream<float> rod(1, &length);
  rod.read(start);
  for (int step = 0; step < 5; ++step)
    diffuse(rod, rod);

  float peak = 0;
  hottest(rod, peak);
  printf("The peak is down to %g.\n", peak);
  return 0;
}
