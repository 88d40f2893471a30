/** Exchanges a key for a token. The secret is sent once and kept nowhere. */

import { Button, Center, Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../api/client.js';
import { token } from '../api/session.js';
import { Notice } from '../components/notice.js';
import { onSubmit } from '../components/on-submit.js';
import logo from './logo.svg';

export function LogIn(): ReactNode {
  const [keyId, setKeyId] = useState('');
  const [keySecret, setKeySecret] = useState('');
  const logIn = useMutation({
    mutationFn: () => answer(api.POST('/api/token', { body: { keyId, keySecret } })),
    onSuccess: (reply) => token.set(reply.token),
    gcTime: 0,
  });
  return (
    <Center component="main" mih="85dvh" p="md">
      <title>Log in · Downbeat</title>
      <Paper component="form" withBorder radius="md" p="xl" w={380} onSubmit={onSubmit(logIn.mutate)}>
        <Stack>
          <img src={logo} alt="" width={36} height={36} />
          <div>
            <Title order={1}>Log in to Downbeat</Title>
            <Text c="dimmed">Enter a key that this server's administrator gave you.</Text>
          </div>
          <TextInput
            label="Key id"
            autoComplete="username"
            autoCapitalize="none"
            required
            withAsterisk={false}
            autoFocus
            value={keyId}
            onChange={(event) => setKeyId(event.target.value)}
          />
          <PasswordInput
            label="Key secret"
            autoComplete="current-password"
            required
            withAsterisk={false}
            value={keySecret}
            onChange={(event) => setKeySecret(event.target.value)}
          />
          {logIn.error && <Notice tone="bad">{logIn.error.message}</Notice>}
          <Button type="submit" loading={logIn.isPending}>
            Log in
          </Button>
        </Stack>
      </Paper>
    </Center>
  );
}
