#include "brook/Device.h"
#include "brookgenfiles/cpp_api.h"

int main() {
  unsigned size[] = {3, 2}, one[] = {1}, start[] = {1, 1}, end[] = {3, 2};
  brook::Stream<int2> grid(2, size);
  int2 cells[6];
  position.domainOffset(uint4(1, 1, 0, 0));
  position.domainSize(uint4(1, 1, 1, 1));
  position(grid);
  grid.write(cells, "async");
  while (!grid.isSync()) {
  }
  printf("only one call is limited: %d,%d %d,%d", cells[4].x, cells[4].y, cells[5].x, cells[5].y);
  position(grid);
  grid.domain(start, end).write(cells, "async nocopy");
  grid.finish();
  printf(" then %d,%d\n", cells[1].x, cells[1].y);

  Pair pairs[6] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}};
  int weights[2] = {1, 100}, total = 0, columns[3];
  brook::Stream<Pair> source(2, size), copy(2, size);
  brook::Stream<int> sums(2, size), row(1, size), wrong(1, one);
  source.read(pairs, "async");
  memset(pairs, 0, sizeof pairs);
  copy.assign(source);
  weigh(copy, weights, sums);
  add(sums, total);
  add(sums, row);
  streamWrite(row, columns);
  printf("%d, columns %d %d, helper %d\n", total, columns[0], columns[2], hostHelper(1));

  wrong.assign(sums);
  printf("assign %d", wrong.error());
  wrong.read(NULL);
  printf(", null %d", wrong.error());
  printf(", domain %d", wrong.domain(0, 2).error());
  unsigned huge[] = {1u << 22, 1u << 20};
  brook::Stream<int> impossible(2, huge);
  printf(", memory %d", impossible.error());
  add(impossible, row);
  printf(", kernel %d", row.error());
  printf(", log %d", *row.errorLog() != 0);
  printf(" then %d\n", *row.errorLog() != 0);

  unsigned count = 0, before = 0;
  brook::Device *cpu = brook::getDevices("cpu", &count);
  brook::useDevices(cpu, 1, &before);
  brook::Stream<int> elsewhere(2, size);
  weigh(copy, weights, elsewhere);
  add(elsewhere, total);
  printf("%u %s, %d; %d other\n", count, elsewhere.getDevices(&before)->getType(), total,
         brook::getDevices("other", &before) != NULL);
}
