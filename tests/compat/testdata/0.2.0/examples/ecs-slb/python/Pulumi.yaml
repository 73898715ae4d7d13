name: ecs-slb
description: ECS instances behind a load balancer.
runtime: python
