import { againstStack } from './real-server.js';

againstStack('3.32.1-sqlite-sqlite');
