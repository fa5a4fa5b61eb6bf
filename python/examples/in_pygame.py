"""Draw with the mouse, and the ball rolls on what you drew. The surface is the level: there is no mask."""

import pygame

import pixelprobe as pp

screen, clock = pygame.display.set_mode((640, 400)), pygame.time.Clock()
level = pygame.Surface(screen.get_size())
pygame.draw.line(level, "gold", (0, 120), (400, 260), 5)
probe, ball = pp.Probe(level, "gold"), pp.Slider(pp.Body.circle(8), (40, 20))

while not pygame.event.get(pygame.QUIT):
    for motion in pygame.event.get(pygame.MOUSEMOTION):
        if motion.buttons[0]:
            pygame.draw.line(level, "gold", pygame.Vector2(motion.pos) - motion.rel, motion.pos, 5)
    ball.velocity = pygame.Vector2(ball.velocity) + (0, 0.2)
    if (hit := probe.slide(ball)) and hit.index is None:  # it has reached the edge
        ball.position, ball.velocity = (40, 20), (0, 0)
    screen.blit(level, (0, 0))
    pygame.draw.circle(screen, "white", pygame.Vector2(ball.position) + (8, 8), 8)
    pygame.display.flip()
    clock.tick(60)
