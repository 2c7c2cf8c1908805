// Box2D: a pyramid of boxes, which must stay standing.
#include <box2d/box2d.h>

#include "../workloads/workload.h"

static b2BodyId box(b2WorldId world, b2BodyType type, float x, float y, float half_width) {
  b2BodyDef body = b2DefaultBodyDef();
  body.type = type, body.position.x = x, body.position.y = y;
  b2BodyId id = b2CreateBody(world, &body);
  b2ShapeDef shape = b2DefaultShapeDef();
  b2Polygon outline = b2MakeBox(half_width, 0.5f);
  b2CreatePolygonShape(id, &shape, &outline);
  return id;
}

enum { ROWS = 40 };
int main(void) {
  b2WorldDef settings = b2DefaultWorldDef();
  settings.enableSleep = false;
  b2WorldId world = b2CreateWorld(&settings);
  b2BodyId top = box(world, b2_staticBody, 0, -0.5f, 100);
  for (int row = 0; row < ROWS; row++)
    for (int i = row; i < ROWS; i++) top = box(world, b2_dynamicBody, i - row / 2.0f, row + 0.5f, 0.5f);
  for (int step = 0; step < 2000; step++) b2World_Step(world, 1.0f / 60, 4);
  float height = b2Body_GetPosition(top).y;
  mix(&height, sizeof height);
  printf("%016llx\n", (unsigned long long)sum);
  return !(height > ROWS - 1.5f && height < ROWS);
}
