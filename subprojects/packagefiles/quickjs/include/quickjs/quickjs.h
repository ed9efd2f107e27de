// Gives the header the name that it has when QuickJS is installed.
#include "../../quickjs.h"
