// Brook+'s umbrella header.
#ifndef BROOK_BROOK_H
#define BROOK_BROOK_H

#include "brook/KernelInterface.h"

// Programs rely on getting these.
#include <iostream>
#include <math.h>

using namespace brook;

#endif
