// For the files that do not yet include these themselves.

#ifndef ALLOCFN_ANALYSIS_CALLLINE_H
#define ALLOCFN_ANALYSIS_CALLLINE_H

#include "Support/Advice.h"
#include "Support/Demangle.h"
#include "Support/Source.h"

#endif
